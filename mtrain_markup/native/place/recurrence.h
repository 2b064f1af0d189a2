// What the rest of the job says about a pair: where its words begin and end, and how a label is translated elsewhere.
// The built-in rankers depend on every column here.
#pragma once

#include "place/evidence.h"

namespace mtrain {

class Recurrence {
public:
    static constexpr int GAP_COLUMNS = 13, SPAN_COLUMNS = 24;

    Recurrence(const PairEvidence& pair, const Concordance& concordance);

    // Looks up an element's content. The methods below are about the last one.
    void look_up(const Element& element);
    // The spans that best go together with it in the other pairs.
    const std::vector<Range>& suggestions() const { return suggestions_; }

    void describe_gap(int gap, RowWriter& write);
    void describe_span(Range span, RowWriter& write);

private:
    // Another pair whose source has the content.
    struct Witness {
        FoldedView target;
        float coverage;            // of its source by the content
        std::vector<int> matches;  // for each of our target fragments, how many characters from there on it has too
    };

    Range folded(int side, Range fragments) const;
    float count(Range span, bool opens = false, bool closes = false);
    float share(Range span, bool by_coverage = false) const;
    float dice(Range span);
    void find_witnesses(FoldedView wanted);
    void suggest();

    const PairEvidence& pair_;
    const Concordance& concordance_;
    const FoldedView source_, target_;
    const int own_number_;
    StretchCounter counter_;

    Range content_{};  // in the folded source
    float sightings_ = 0, best_dice_ = 0;
    std::vector<Witness> witnesses_;
    std::vector<Range> suggestions_;
};

}  // namespace mtrain
