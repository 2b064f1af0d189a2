// What the aligners know of a pair's words wherever they stand, and how the sentences of its two sides line up.
//
// A link's probability does not say whether the words or only their places brought it about. An affinity does.
#pragma once

#include "place/evidence.h"

namespace mtrain {

class Familiarity {
public:
    static constexpr int COLUMNS = 55;

    explicit Familiarity(const PairEvidence& pair);

    // The method below is about the last element that was looked at.
    void look_at(const Element& element);
    void describe(Range span, RowWriter& write) const;

private:
    // Running sums over a side.
    enum Count { SENTENCES, COMMAS, QUOTES, BRACKETS, UNKNOWN, COUNTS };

    struct Side {
        std::vector<float> known;  // each fragment's highest affinity, by stems
        Matrix counts;
        std::vector<std::array<float, 2>> repetitions;  // how often each fragment's word stands before it, and after it
    };

    Side side_of(const Fragments& fragments, std::vector<float> known) const;
    void describe_matches(Range span, int tokenization, RowWriter& write) const;
    void describe_counts(Range span, RowWriter& write) const;

    const PairEvidence& pair_;
    std::array<Side, 2> sides_;

    const Element* element_ = nullptr;
    Matrix best_;  // for each target fragment and tokenization, its highest affinity inside the element and outside
};

}  // namespace mtrain
