#include "align/soft_aligner.h"

#include <cmath>
#include <numeric>

namespace mtrain {
namespace {

// Keys below FIRST_WORD_ID hold totals. Adding a side, 0 or 1, tells source from target.
constexpr uint32_t SEEN = 1, LINKED = 3, ALL_WORDS = 5, JUMP = 7;

constexpr float UNLINKED = 0.1f;       // the prior probability that a word translates nothing
constexpr float SMOOTHING = 1.0f;      // how many links' worth of trust the fallback gets
constexpr float SAME_SPELLING = 0.3f;  // the fallback's probability that a word is copied
constexpr float SMALLEST_LINK = 0.02f;
constexpr float DIAGONAL_PULL = 4.0f;
constexpr size_t LONGEST_SIDE = 65535;

// How much of the fallback probability goes to a word for looking like the other.
float likeness(const SoftWord& one, const SoftWord& other) {
    if (one.id == other.id) return SAME_SPELLING;
    uint64_t common = one.letters & other.letters;
    uint64_t beyond_two = common & (common - 1);
    if (!(beyond_two & (beyond_two - 1))) return 0;
    float dice = 2.0f * count_bits(common) / (count_bits(one.letters) + count_bits(other.letters));
    return dice < 0.5f ? 0 : SAME_SPELLING * (dice * dice * dice) * (dice * dice * dice);
}

float sum(const float* values, int size) { return std::accumulate(values, values + size, 0.0f); }

constexpr int LANES = 16;  // numbers that are worked on at once

// A number for each position in a sentence, between margins of zeros. So no jump has to ask where the sentence ends.
class Positions {
public:
    float* cleared(int width) {
        values_.assign(width + 3 * LANES, 0);
        return values_.data() + LANES;
    }

private:
    std::vector<float> values_;
};

// For each position: `start`, plus what lies a jump away in `direction`, times that jump's weight.
template <int BAND>
ALWAYS_INLINE inline void sum_over_jumps(const float* positions, int width, int direction, const float* weights,
                                         float start, float* sums) {
    static_assert(2 * BAND < LANES);
    for (int first = 0; first < width; first += LANES) {
        float block[LANES];
        std::fill_n(block, LANES, start);
        for (int jump = -BAND; jump <= BAND; ++jump) {
            const float* reached = positions + first + direction * jump;
            KEEP_LOOP
            for (int k = 0; k < LANES; ++k) block[k] += reached[k] * weights[jump + BAND];
        }
        std::copy_n(block, LANES, sums + first);
    }
}

}  // namespace

// Index 0 is for the model that generates source words, and 1 for the one that generates target words.
// Its matrices have a row for each generated word and a column for each given one.
struct SoftAligner::Work {
    std::vector<float> emission[2], posterior[2], prior[2], linked[2];
    std::vector<float> joint, real, idle, scale, onward;
    Positions from, weighted, arriving, reach[2];
    std::vector<uint16_t> repetition[2];
    std::vector<Link> links;
    Jumps seen[2] = {};
};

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

void SoftAligner::score_links(const Pair& pair, const float* guide, Work& work) const {
    const size_t rows = pair.sizes[0], columns = pair.sizes[1];
    const SoftWord *source = words(pair, 0), *target = words(pair, 1);
    const CountView own = own_.view();
    for (int side : {0, 1}) {
        float all = count(ALL_WORDS + side, 1) + 1000;
        work.prior[side].resize(pair.sizes[side]);
        work.linked[side].resize(pair.sizes[side]);
        work.emission[side].resize(rows * columns);
        for (size_t i = 0; i < pair.sizes[side]; ++i) {
            work.prior[side][i] = count(SEEN + side, words(pair, side)[i].id) / all;
            work.linked[side][i] = count(LINKED + side, words(pair, side)[i].id);
        }
    }
    work.joint.resize(rows * columns);
    for (size_t i = 0; i < rows; ++i) {
        for (size_t j = 0; j < columns; ++j) {
            if (i + 1 < rows) {
                own.prefetch(source[i + 1].id, target[j].id);
                earlier_.prefetch(source[i + 1].id, target[j].id);
            }
            work.joint[i * columns + j] = earlier_.get(source[i].id, target[j].id) + own.get(source[i].id, target[j].id);
        }
    }
    // Leave this pair's own share out, for every repetition of its words. These form a ring.
    for (int side : {0, 1}) {
        auto& next = work.repetition[side];
        next.resize(pair.sizes[side]);
        const SoftWord* own_words = words(pair, side);
        for (size_t i = 0; i < next.size(); ++i) {
            size_t first = 0;
            while (own_words[first].id != own_words[i].id) ++first;
            next[i] = i;
            std::swap(next[i], next[first]);
        }
    }
    auto for_each_repetition = [&](int side, size_t first, auto visit) {
        size_t at = first;
        do visit(at);
        while ((at = work.repetition[side][at]) != first);
    };
    for (const Link& link : pair.links) {
        for_each_repetition(1, link.target, [&](size_t j) { work.linked[1][j] -= link.weight; });
        for_each_repetition(0, link.source, [&](size_t i) {
            work.linked[0][i] -= link.weight;
            for_each_repetition(1, link.target, [&](size_t j) { work.joint[i * columns + j] -= link.weight; });
        });
    }
    for (auto& side : work.linked)
        for (float& linked : side) linked = 1 / (std::max(linked, 0.0f) + SMOOTHING);
    for (size_t i = 0; i < rows; ++i) {
        for (size_t j = 0; j < columns; ++j) {
            float joint = std::max(work.joint[i * columns + j], 0.0f), alike = likeness(source[i], target[j]);
            float odds = guide ? guide[i * columns + j] : 1;
            work.emission[0][i * columns + j] = odds * (joint + SMOOTHING * (work.prior[0][i] + alike)) * work.linked[1][j];
            work.emission[1][j * rows + i] = odds * (joint + SMOOTHING * (work.prior[1][j] + alike)) * work.linked[0][i];
        }
    }
}

// Forward-backward. An unlinked word leaves the position as it was: `idle` holds those states.
// Positions count from 1, since 0 is the place before the first word.
WIDE_REGISTERS void SoftAligner::infer(const Pair& pair, bool with_jumps, Work& work, Jumps* seen) const {
    for (int side : {0, 1}) {
        const int length = pair.sizes[side], given = pair.sizes[1 - side], width = given + 1;
        const SoftWord* generated = words(pair, side);
        const float *emission = work.emission[side].data(), *prior = work.prior[side].data();
        work.posterior[side].resize(size_t(length) * given);
        float* posterior = work.posterior[side].data();
        if (!with_jumps) {
            for (int j = 0; j < length; ++j) {
                float *row = posterior + size_t(j) * given, closeness = 0;
                for (int i = 0; i < given; ++i) {
                    float away = 1 + DIAGONAL_PULL * std::abs((i + 0.5f) / given - (j + 0.5f) / length);
                    closeness += row[i] = 1 / (away * away);
                    row[i] *= emission[size_t(j) * given + i];
                }
                float total = sum(row, given) + closeness * prior[j] * UNLINKED / (1 - UNLINKED);
                for (int i = 0; i < given; ++i) row[i] /= total;
            }
            continue;
        }
        // A jump's weight is its share of `far`, which reaches every word, plus its own if it is short.
        const Jumps& jumps = jumps_[side];
        float *from = work.from.cleared(width), *weighted = work.weighted.cleared(width);
        float *arriving = work.arriving.cleared(width), *reaches[2];
        std::fill_n(weighted + 1, given, 1.0f);
        for (int kind : {0, 1}) {
            float* reach = reaches[kind] = work.reach[kind].cleared(width);
            sum_over_jumps<BAND>(weighted, width, 1, jumps[kind].data(), jumps[kind][JUMPS - 1], reach);
            for (int i = 0; i < width; ++i) reach[i] = (1 - UNLINKED) / reach[i];
        }
        work.real.assign(size_t(length + 1) * width, 0);
        work.idle.assign(size_t(length + 1) * width, 0);
        work.scale.resize(length);
        work.idle[0] = 1;
        auto departures = [&](int j) ALWAYS_INLINE {
            const float *real = &work.real[size_t(j) * width], *idle = &work.idle[size_t(j) * width];
            const float* reach = reaches[generated[j].continues & 1];
            for (int i = 0; i < width; ++i) from[i] = (real[i] + idle[i]) * reach[i];
        };
        for (int j = 0; j < length; ++j) {
            const auto& weights = jumps[generated[j].continues & 1];
            float *real = &work.real[size_t(j + 1) * width], *idle = &work.idle[size_t(j + 1) * width];
            departures(j);
            const float far = sum(from, width) * weights[JUMPS - 1] / given;
            sum_over_jumps<BAND>(from, width, -1, weights.data(), far, arriving);
            for (int i = 1; i < width; ++i) real[i] = arriving[i] * emission[size_t(j) * given + i - 1];
            for (int i = 0; i < width; ++i) idle[i] = (real[i - width] + idle[i - width]) * UNLINKED * prior[j];
            const float scale = work.scale[j] = 1 / (sum(real, width) + sum(idle, width) + 1e-30f);
            for (int i = 0; i < width; ++i) real[i] *= scale, idle[i] *= scale;
        }
        // The sentence ends with a jump to the place after the last word.
        work.onward.resize(width);
        float *onward = work.onward.data(), total = 1e-30f;
        for (int i = 0; i < width; ++i) {
            onward[i] = jumps[0][JUMPS - 1] / given + (width - i <= BAND ? jumps[0][width - i + BAND] : 0);
            total += onward[i] * (work.real[size_t(length) * width + i] + work.idle[size_t(length) * width + i]);
        }
        for (int i = 0; i < width; ++i) onward[i] /= total;
        for (int j = length - 1; j >= 0; --j) {
            const int kind = generated[j].continues & 1;
            const auto& weights = jumps[kind];
            const float *real = &work.real[size_t(j + 1) * width], scale = work.scale[j];
            for (int i = 1; i < width; ++i) {
                posterior[size_t(j) * given + i - 1] = real[i] * onward[i];
                weighted[i] = onward[i] * emission[size_t(j) * given + i - 1] * scale;
            }
            const float far = sum(weighted, width) * weights[JUMPS - 1] / given;
            if (seen) {
                departures(j);
                seen[side][kind][JUMPS - 1] += far * sum(from, width);
                float flows[LANES] = {};
                for (int i = 0; i < width; ++i) {
                    KEEP_LOOP
                    for (int jump = 0; jump < LANES; ++jump) flows[jump] += from[i] * weighted[i + jump - BAND];
                }
                for (int jump = 0; jump < JUMPS - 1; ++jump) seen[side][kind][jump] += flows[jump] * weights[jump];
            }
            sum_over_jumps<BAND>(weighted, width, 1, weights.data(), far, arriving);
            const float stay = UNLINKED * prior[j] * scale;
            for (int i = 0; i < width; ++i) onward[i] = arriving[i] * reaches[kind][i] + onward[i] * stay;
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
                if (pair.sizes[0] && pair.sizes[1]) {
                    score_links(pair, nullptr, work);
                    infer(pair, with_jumps, work, start < JUMP_SAMPLE ? work.seen : nullptr);
                }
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

std::vector<float> SoftAligner::posteriors(size_t index, const float* guide) const {
    const Pair& pair = pairs_.at(index);
    const size_t rows = pair.sizes[0], columns = pair.sizes[1];
    std::vector<float> both(2 * rows * columns);
    if (both.empty()) return both;
    Work work;
    score_links(pair, guide, work);
    infer(pair, true, work, nullptr);
    for (size_t i = 0; i < rows; ++i)
        for (size_t j = 0; j < columns; ++j) both[i * columns + j] = work.posterior[1][j * rows + i];
    std::copy(work.posterior[0].begin(), work.posterior[0].end(), both.begin() + rows * columns);
    return both;
}

std::vector<std::array<Links, 2>> SoftAligner::best_links(size_t first, size_t last, bool every_word, int threads) const {
    constexpr size_t JOB = 64;
    const size_t size = std::min(last, pairs_.size()) - std::min({first, last, pairs_.size()});
    std::vector<std::array<Links, 2>> found(size);
    parallel_for((size + JOB - 1) / JOB, threads, [&](size_t job) {
        Work work;
        for (size_t index = job * JOB; index < std::min(size, (job + 1) * JOB); ++index) {
            const Pair& pair = pairs_[first + index];
            if (!pair.sizes[0] || !pair.sizes[1]) continue;
            score_links(pair, nullptr, work);
            infer(pair, true, work, nullptr);
            for (int side : {0, 1}) {
                const int given = pair.sizes[1 - side];
                for (int word = 0; word < int(pair.sizes[side]); ++word) {
                    const float* row = &work.posterior[side][size_t(word) * given];
                    const int best = std::max_element(row, row + given) - row;
                    if (every_word || row[best] > 1 - sum(row, given))
                        found[index][1 - side].emplace_back(side ? best : word, side ? word : best);
                }
            }
        }
    });
    return found;
}

}  // namespace mtrain
