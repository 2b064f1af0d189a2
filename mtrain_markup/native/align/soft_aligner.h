// Word alignment that gives probabilities: two hidden Markov models, one for each direction, that
// share their counts and learn from the links on which they agree (Liang et al., 2006).
//
// A pair is always judged by the counts of the other pairs. So a rare word cannot soak up the
// words around it, and a new pair is aligned just as a training pair is.
#pragma once

#include <array>

#include "align/count_table.h"
#include "align/symmetrization.h"

namespace mtrain {

struct SoftWord {
    uint32_t id;         // a hash of its spelling, at least FIRST_WORD_ID, the same in both languages
    uint32_t continues;  // 1 if no space precedes it
    uint64_t letters;    // a bit for each pair of neighbouring letters
};
constexpr uint32_t FIRST_WORD_ID = 16;

class SoftAligner {
public:
    // `earlier` holds what another aligner learned; this one's pairs add to it.
    explicit SoftAligner(CountView earlier = {}) : earlier_(earlier) { estimate_jumps(); }

    size_t add(const SoftWord* source, size_t source_size, const SoftWord* target, size_t target_size);

    // Visits every pair once, in a seeded order. A pass without jumps only favours the diagonal.
    void pass(bool with_jumps, uint64_t seed, int threads);

    // Two source-by-target matrices: each target word's distribution over the source words, then each
    // source word's over the target words. `guide`, if given, multiplies the odds of each link.
    // `affinities`, if given, gets a third matrix: how well the two words translate each other wherever they stand,
    // on a logarithmic scale from 0 for one time in a thousand to 1 for always.
    std::vector<float> posteriors(size_t pair, const float* guide = nullptr,
                                  std::vector<float>* affinities = nullptr) const;

    // For a range of pairs: each target word's likeliest link, then each source word's.
    // Unless `every_word` is set, a word that is likelier to translate nothing gets no link.
    std::vector<std::array<Links, 2>> best_links(size_t first, size_t last, bool every_word, int threads) const;

    std::pair<size_t, size_t> shape(size_t pair) const;

    // How often each word of one side of a pair occurs on that side, in this aligner's pairs and the earlier ones.
    std::vector<float> frequencies(size_t pair, bool side) const;

    // This aligner's own counts, without the negligible ones.
    CountTable counts() const;

    // Its pairs and what they taught, for a worker process whose aligner has the same `earlier`.
    std::string state() const;
    void restore(std::string_view state);

private:
    static constexpr int BAND = 7;                // longer jumps share one probability
    static constexpr int JUMPS = 2 * BAND + 2;    // the last is that of all longer jumps together
    using Jumps = std::array<std::array<float, JUMPS>, 2>;  // into a word's start, and into its continuation

    struct Link {
        uint16_t source, target;
        float weight;
    };
    struct Pair {
        size_t start;
        uint32_t sizes[2];
        std::vector<Link> links;  // its present share of the counts
    };
    struct Work;

    float count(uint32_t left, uint32_t right) const;
    const SoftWord* words(const Pair& pair, int side) const;
    void judge(const Pair& pair, const float* guide, bool with_jumps, Work& work, Jumps* seen) const;
    void score_links(const Pair& pair, const float* guide, Work& work) const;
    void infer(const Pair& pair, bool with_jumps, Work& work, Jumps* seen) const;
    std::vector<Link> agreed_links(const Pair& pair, bool with_jumps, Work& work) const;
    void replace_links(Pair& pair, std::vector<Link> links);
    void estimate_jumps();

    CountView earlier_;
    CountTable own_;
    Jumps jumps_[2];
    std::vector<SoftWord> words_;
    std::vector<Pair> pairs_;
    std::vector<float> changes_;
};

}  // namespace mtrain
