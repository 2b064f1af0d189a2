// How well the links alone support a proposed place, for placement/confidence.py.
#pragma once

#include "place/evidence.h"

namespace mtrain {

inline double log_sum(double a, double b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }

// The log probability of a choice, softened so that hopeless ones do not dominate.
inline double log_share(const std::vector<double>& scores, int index) {
    if (index < 0 || index >= int(scores.size())) return -3;
    const double most = *std::max_element(scores.begin(), scores.end());
    double total = 0;
    for (double score : scores) total += std::exp(score - most);
    return -std::log1p(most + std::log(total) - scores[index]);
}

// For the span's start and for its end. A point stands at the start, and its content is all that precedes it.
inline std::pair<double, double> support(const PairEvidence& pair, Range content, Range span, bool is_pair) {
    constexpr double SHARPNESS = 3;  // log odds for each word's worth of link probability
    const int size = pair.target.size;
    std::vector<double> sums(size + 1);
    for (int j = 0; j < size; ++j) {
        double gain = 0;
        for (int i = 0; i < pair.source.size; ++i) gain += content.holds(i) ? pair.mean[i][j] : -pair.mean[i][j];
        sums[j + 1] = sums[j] + SHARPNESS * gain;
    }
    if (!is_pair) return {log_share(sums, span.start), log_share(sums, span.start)};
    std::vector<double> starts(size), ends(size);
    double later = sums[size], earlier = -sums[0];
    for (int j = 0, k = size - 1; j < size; ++j, --k) {
        starts[k] = later - sums[k], later = log_sum(later, sums[k]);
        ends[j] = earlier + sums[j + 1], earlier = log_sum(earlier, -sums[j + 1]);
    }
    return {log_share(starts, span.start), log_share(ends, span.end - 1)};
}

}  // namespace mtrain
