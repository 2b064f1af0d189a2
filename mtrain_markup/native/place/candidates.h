// The few places in the target that are worth describing for an element.
#pragma once

#include "place/evidence.h"

namespace mtrain {

// `merit` rates a span by the links alone.
struct Candidate {
    Range span;
    float merit;
};

// `gains` says for each target fragment how much more of its links come from inside the element than from outside.
// The `suggested` spans are among the result, whatever their merit.
std::vector<Candidate> candidate_spans(const Fragments& target, const std::vector<float>& gains,
                                       const std::vector<Range>& suggested);

std::vector<Candidate> candidate_gaps(const PairEvidence& pair, const std::vector<float>& gains, int source_gap);

}  // namespace mtrain
