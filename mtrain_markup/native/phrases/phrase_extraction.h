// The phrase pairs that agree with a word alignment (Koehn et al., 2003).
#pragma once

#include <array>

#include "util/corpus.h"

namespace mtrain {

constexpr int kMaxPhraseWords = 7;

// One side of a parallel text. Words are numbered in the order that `LC_ALL=C sort` gives the
// lines of a table, which Moses's table compactors insist on.
struct Side : Corpus {
    explicit Side(const Source& text);
    uint32_t none;  // pads phrases, sorts as the field separator, and stands for NULL
};

struct AlignedCorpus {
    using Link = std::pair<uint16_t, uint16_t>;
    AlignedCorpus(const Source& source_text, const Source& target_text, const Source& alignment);

    Side source, target;
    std::vector<Link> links;
    std::vector<size_t> link_starts{0};
};

using PhraseWords = std::array<uint32_t, kMaxPhraseWords>;

// The links inside a phrase pair, as one bit each.
inline uint64_t link_bit(int source, int target) { return uint64_t(1) << (target * kMaxPhraseWords + source); }

struct PhraseOccurrence {
    PhraseWords target, source;
    uint64_t links : 56;
    uint64_t previous : 4, next : 4;  // 0 monotone, 1 swap, 2 discontinuous
};

void extract_phrases(const AlignedCorpus& corpus, size_t sentence, std::vector<PhraseOccurrence>& found);

}  // namespace mtrain
