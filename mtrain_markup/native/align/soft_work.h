// What learning (soft_aligner.cpp) and judging one pair (soft_judging.cpp) share.
#pragma once

#include <numeric>

#include "align/soft_aligner.h"

namespace mtrain {

// Keys below FIRST_WORD_ID hold totals. Adding a side, 0 or 1, tells source from target.
constexpr uint32_t SEEN = 1, LINKED = 3, ALL_WORDS = 5, JUMP = 7;

inline float sum(const float* values, int size) { return std::accumulate(values, values + size, 0.0f); }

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

}  // namespace mtrain
