// The link probabilities of one pair, by the soft aligner's present counts.
#include <cmath>

#include "align/soft_work.h"

namespace mtrain {
namespace {

constexpr float UNLINKED = 0.1f;       // the prior probability that a word translates nothing
constexpr float SMOOTHING = 1.0f;      // how many links' worth of trust the fallback gets
constexpr float SAME_SPELLING = 0.3f;  // the fallback's probability that a word is copied
constexpr float DIAGONAL_PULL = 4.0f;
constexpr float FAINTEST = 1e-6f;  // the product of a link's two probabilities, below which it has no affinity

// How much of the fallback probability goes to a word for looking like the other.
ALWAYS_INLINE inline float likeness(const SoftWord& one, const SoftWord& other) {
    if (one.id == other.id) return SAME_SPELLING;
    uint64_t common = one.letters & other.letters;
    uint64_t beyond_two = common & (common - 1);
    if (!(beyond_two & (beyond_two - 1))) return 0;
    float dice = 2.0f * count_bits(common) / (count_bits(one.letters) + count_bits(other.letters));
    return dice < 0.5f ? 0 : SAME_SPELLING * (dice * dice * dice) * (dice * dice * dice);
}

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

WIDE_REGISTERS void SoftAligner::score_links(const Pair& pair, const float* guide, Work& work) const {
    const size_t rows = pair.sizes[0], columns = pair.sizes[1];
    const SoftWord *source = words(pair, 0), *target = words(pair, 1);
    const CountView own = own_.view();
    for (int side : {0, 1})
        for (size_t i = 0; i < pair.sizes[side]; ++i)
            for (uint32_t total : {SEEN + side, LINKED + side})
                own.prefetch(total, words(pair, side)[i].id), earlier_.prefetch(total, words(pair, side)[i].id);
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

void SoftAligner::judge(const Pair& pair, const float* guide, bool with_jumps, Work& work, Jumps* seen) const {
    score_links(pair, guide, work);
    infer(pair, with_jumps, work, seen);
}

std::vector<float> SoftAligner::posteriors(size_t index, const float* guide, std::vector<float>* affinities) const {
    const Pair& pair = pairs_.at(index);
    const size_t rows = pair.sizes[0], columns = pair.sizes[1];
    std::vector<float> both(2 * rows * columns);
    if (both.empty()) return both;
    Work work;
    judge(pair, guide, true, work, nullptr);
    for (size_t i = 0; i < rows; ++i)
        for (size_t j = 0; j < columns; ++j) both[i * columns + j] = work.posterior[1][j * rows + i];
    std::copy(work.posterior[0].begin(), work.posterior[0].end(), both.begin() + rows * columns);
    if (affinities) {
        affinities->assign(rows * columns, 0);
        for (size_t i = 0; i < rows; ++i) {
            for (size_t j = 0; j < columns; ++j) {
                const float product = work.emission[0][i * columns + j] * work.emission[1][j * rows + i];
                if (product > FAINTEST) (*affinities)[i * columns + j] = 1 - std::log(product) / std::log(FAINTEST);
            }
        }
    }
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
            judge(pair, nullptr, true, work, nullptr);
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
