// The numbers that describe each of an element's candidate places.
//
// Saved rankers depend on every column. placement/learned/features.py says which ranker reads which.
#pragma once

#include "place/candidates.h"
#include "place/familiarity.h"
#include "place/recurrence.h"

namespace mtrain {

// A row has these blocks, in this order. The third is zero without affinities, and the last is there
// only with an encoder.
constexpr int BASIC_COLUMNS = 311;
constexpr int CONTEXT_COLUMNS = 2 * (Recurrence::GAP_COLUMNS + 12) + Recurrence::SPAN_COLUMNS + 8;
constexpr int FAMILIARITY_COLUMNS = Familiarity::COLUMNS;
constexpr int ENCODER_COLUMNS = 44;

constexpr int LEXICAL_COLUMNS = 49;
constexpr uint32_t LEXICAL_SLOTS = 1 << 19;

// The rows of several elements, one after the other. A point's spans are empty.
struct Descriptions {
    std::vector<int> sizes;
    std::vector<Range> spans;
    std::vector<float> dense;
    std::vector<uint32_t> lexical;
};

// `contents` are those of all the source's elements.
Descriptions describe(const PairEvidence& pair, const Concordance& concordance, const std::vector<Range>& contents,
                      const std::vector<Element>& elements);

}  // namespace mtrain
