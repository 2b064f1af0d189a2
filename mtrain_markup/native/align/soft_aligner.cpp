// The soft aligner's pairs and counts, and how it learns them.
#include <cmath>
#include <numeric>

#include "align/soft_work.h"

namespace mtrain {
namespace {

constexpr float SMALLEST_LINK = 0.02f;
constexpr size_t LONGEST_SIDE = 65535;

}  // namespace

size_t SoftAligner::add(const SoftWord* source, size_t source_size, const SoftWord* target, size_t target_size) {
    if (std::max(source_size, target_size) > LONGEST_SIDE) throw Error("a sentence is too long to align");
    pairs_.push_back({words_.size(), {uint32_t(source_size), uint32_t(target_size)}, {}});
    words_.insert(words_.end(), source, source + source_size);
    words_.insert(words_.end(), target, target + target_size);
    for (uint32_t side : {0, 1}) {
        const Pair& pair = pairs_.back();
        for (size_t i = 0; i < pair.sizes[side]; ++i) own_.add(SEEN + side, words(pair, side)[i].id, 1);
        own_.add(ALL_WORDS + side, 1, pair.sizes[side]);
    }
    return pairs_.size() - 1;
}

std::pair<size_t, size_t> SoftAligner::shape(size_t pair) const {
    return {pairs_.at(pair).sizes[0], pairs_.at(pair).sizes[1]};
}

std::vector<float> SoftAligner::frequencies(size_t index, bool side) const {
    const Pair& pair = pairs_.at(index);
    std::vector<float> found(pair.sizes[side]);
    for (size_t i = 0; i < found.size(); ++i) found[i] = count(SEEN + side, words(pair, side)[i].id);
    return found;
}

float SoftAligner::count(uint32_t left, uint32_t right) const {
    return earlier_.get(left, right) + own_.view().get(left, right);
}

const SoftWord* SoftAligner::words(const Pair& pair, int side) const {
    return words_.data() + pair.start + (side ? pair.sizes[0] : 0);
}

CountTable SoftAligner::counts() const {
    CountTable kept = own_;
    kept.rebuild(0.05f);
    return kept;
}

template <class Item>
static void append_items(std::string& state, const Item* items, size_t count) {
    state.append(reinterpret_cast<const char*>(&count), sizeof count);
    if (count) state.append(reinterpret_cast<const char*>(items), count * sizeof(Item));
}

template <class Item>
static std::vector<Item> take_items(std::string_view& state) {
    size_t count = 0;
    if (state.size() >= sizeof count) std::memcpy(&count, state.data(), sizeof count);
    if (state.size() < sizeof count + count * sizeof(Item)) throw Error("an aligner's state is cut short");
    std::vector<Item> items(count);
    if (count) std::memcpy(items.data(), state.data() + sizeof count, count * sizeof(Item));
    state.remove_prefix(sizeof count + count * sizeof(Item));
    return items;
}

std::string SoftAligner::state() const {
    std::string state;
    append_items(state, own_.slots().data(), own_.slots().size());
    for (const Pair& pair : pairs_) {
        for (int side : {0, 1}) append_items(state, words(pair, side), pair.sizes[side]);
        append_items(state, pair.links.data(), pair.links.size());
    }
    return state;
}

void SoftAligner::restore(std::string_view state) {
    CountTable own(take_items<CountSlot>(state));
    while (!state.empty()) {
        auto source = take_items<SoftWord>(state);
        auto target = take_items<SoftWord>(state);
        size_t number = add(source.data(), source.size(), target.data(), target.size());
        pairs_[number].links = take_items<Link>(state);
    }
    own_ = std::move(own);
    estimate_jumps();
}

void SoftAligner::replace_links(Pair& pair, std::vector<Link> links) {
    const SoftWord* sides[2] = {words(pair, 0), words(pair, 1)};
    for (const Link& link : links) own_.view().prefetch(sides[0][link.source].id, sides[1][link.target].id);
    changes_.assign(pair.sizes[0] + pair.sizes[1], 0);
    auto change = [&](const Link& link, float weight) {
        own_.add(sides[0][link.source].id, sides[1][link.target].id, weight);
        changes_[link.source] += weight, changes_[pair.sizes[0] + link.target] += weight;
    };
    // Both lists are in order, and mostly hold the same links.
    auto place = [](const Link& link) { return uint32_t(link.source) << 16 | link.target; };
    auto old = pair.links.begin();
    for (const Link& link : links) {
        for (; old != pair.links.end() && place(*old) < place(link); ++old) change(*old, -old->weight);
        bool stays = old != pair.links.end() && place(*old) == place(link);
        change(link, link.weight - (stays ? old++->weight : 0));
    }
    for (; old != pair.links.end(); ++old) change(*old, -old->weight);
    for (size_t i = 0; i < changes_.size(); ++i)
        if (changes_[i]) own_.add(LINKED + (i >= pair.sizes[0]), sides[0][i].id, changes_[i]);
    pair.links = std::move(links);
}

void SoftAligner::estimate_jumps() {
    for (uint32_t side : {0, 1}) {
        for (uint32_t kind : {0, 1}) {
            auto& jumps = jumps_[side][kind];
            for (int jump = 0; jump < JUMPS; ++jump) {
                float initial = jump == JUMPS - 1 ? 0.1f : std::pow(1.0f + std::abs(jump - BAND - 1), -2.0f);
                jumps[jump] = 100 * initial + count(JUMP + side, 1 + kind * JUMPS + jump);
            }
            float total = sum(jumps.data(), JUMPS);
            for (float& probability : jumps) probability /= total;
        }
    }
}

std::vector<SoftAligner::Link> SoftAligner::agreed_links(const Pair& pair, bool with_jumps, Work& work) const {
    const size_t rows = pair.sizes[0], columns = pair.sizes[1];
    work.links.clear();
    for (size_t i = 0; i < rows; ++i) {
        for (size_t j = 0; j < columns; ++j) {
            float weight = work.posterior[0][i * columns + j] * work.posterior[1][j * rows + i];
            // While little is known, the product would leave nothing to learn from.
            if (weight > (with_jumps ? SMALLEST_LINK : SMALLEST_LINK * SMALLEST_LINK))
                work.links.push_back({uint16_t(i), uint16_t(j), with_jumps ? weight : std::sqrt(weight)});
        }
    }
    return work.links;
}

// The counts change only between batches, so the number of threads cannot change a result.
void SoftAligner::pass(bool with_jumps, uint64_t seed, int threads) {
    constexpr size_t JUMP_SAMPLE = 5000;  // pairs; thirty-odd numbers need no more
    constexpr size_t JOB = 16;            // pairs
    std::vector<uint32_t> order(pairs_.size());
    std::iota(order.begin(), order.end(), 0);
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[scramble(combine(seed, i)) % i]);
    const size_t batch = std::clamp<size_t>(order.size() / 256, 1, 512);
    std::vector<Work> works((batch + JOB - 1) / JOB);
    std::vector<std::vector<Link>> found(batch);
    for (size_t start = 0; start < order.size(); start += batch) {
        const size_t size = std::min(batch, order.size() - start);
        parallel_for((size + JOB - 1) / JOB, threads, [&](size_t job) {
            Work& work = works[job];
            for (size_t turn = job * JOB; turn < std::min(size, (job + 1) * JOB); ++turn) {
                const Pair& pair = pairs_[order[start + turn]];
                if (pair.sizes[0] && pair.sizes[1])
                    judge(pair, nullptr, with_jumps, work, start < JUMP_SAMPLE ? work.seen : nullptr);
                found[turn] = agreed_links(pair, with_jumps, work);
            }
        });
        for (size_t turn = 0; turn < size; ++turn) replace_links(pairs_[order[start + turn]], std::move(found[turn]));
    }
    for (uint32_t side = 0; with_jumps && side < 2; ++side) {
        for (uint32_t slot = 0; slot < 2 * JUMPS; ++slot) {
            float change = -own_.view().get(JUMP + side, 1 + slot);
            for (const Work& work : works) change += work.seen[side][slot / JUMPS][slot % JUMPS];
            own_.add(JUMP + side, 1 + slot, change);
        }
    }
    own_.rebuild(SMALLEST_LINK / 4);
    estimate_jumps();
}

}  // namespace mtrain
