#include "place/candidates.h"

#include <numeric>

namespace mtrain {
namespace {

constexpr size_t CANDIDATES = 32;
constexpr size_t EDGES = 12;                   // starts, and ends, from which spans are combined
constexpr int NEAR_STARTS = 4, NEAR_ENDS = 5;  // fragments

std::vector<int> best(const std::vector<double>& scores, size_t count) {
    std::vector<int> order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    count = std::min(count, order.size());
    std::partial_sort(order.begin(), order.begin() + count, order.end(),
                      [&](int a, int b) { return scores[a] != scores[b] ? scores[a] > scores[b] : a < b; });
    order.resize(count);
    return order;
}

std::vector<double> running_sums(const std::vector<float>& values) {
    std::vector<double> sums(values.size() + 1);
    for (size_t i = 0; i < values.size(); ++i) sums[i + 1] = sums[i] + values[i];
    return sums;
}

// The span grown to its whole words and to its clause. Links seldom reach a German verb or particle at the far end.
std::vector<Range> grown(const Fragments& target, Range span) {
    auto is_word = [&](int j) { return target[j].spelling.has(ALPHANUMERIC) || target[j].traits[DASH]; };
    Range words = span, clause = span;
    while (!target[words.start].traits[STARTS_WORD]) --words.start;
    while (!target[words.end - 1].traits[ENDS_WORD]) ++words.end;
    while (is_word(clause.start - 1)) --clause.start;
    while (is_word(clause.end)) ++clause.end;
    std::vector<Range> found{words, clause, {words.start, clause.end}, {clause.start, words.end}};
    // A word that occurs twice may be firmly linked to the wrong one, so near edges count whatever their links.
    for (int end = span.end + 1; end <= std::min(span.end + NEAR_ENDS, target.size); ++end)
        if (target[end - 1].traits[ENDS_WORD] || target[end - 1].spelling.has(HANGUL) || end <= span.end + 2)
            found.push_back({span.start, end});
    for (int start = span.start - 1; start >= std::max(span.start - NEAR_STARTS, 0); --start)
        if (target[start].traits[STARTS_WORD] || start >= span.start - 2) found.push_back({start, span.end});
    const Fragment &before = target[clause.start - 1], &after = target[clause.end];
    if ((before.traits[OPEN] || before.traits[QUOTE]) && (after.traits[CLOSE] || after.traits[QUOTE]))
        found.push_back({clause.start - 1, clause.end + 1});
    return found;
}

}  // namespace

// The best by soft Inside-Outside, favouring whole words.
std::vector<Candidate> candidate_spans(const Fragments& target, const std::vector<float>& gains,
                                       const std::vector<Range>& suggested) {
    const int size = target.size;
    const std::vector<double> sums = running_sums(gains);
    auto cost = [&](int gap) {
        return gap == size ? 0
                           : 0.4 * (1 - target[gap].traits[STARTS_WORD]) + 0.2 * (1 - target[gap].traits[SPACE_BEFORE]);
    };
    std::vector<double> opening(size), closing(size), as_first(size), as_last(size);
    for (int j = 0; j < size; ++j) opening[j] = -sums[j] - cost(j), closing[j] = sums[j + 1] - cost(j + 1);
    double best_opening = -HUGE_VAL, best_closing = -HUGE_VAL;
    for (int j = 0, k = size - 1; j < size; ++j, --k) {
        as_last[j] = closing[j] + (best_opening = std::max(best_opening, opening[j]));
        as_first[k] = opening[k] + (best_closing = std::max(best_closing, closing[k]));
    }
    auto merit = [&](Range span) { return opening[span.start] + closing[span.end - 1]; };
    std::vector<Range> spans;
    const std::vector<int> lasts = best(as_last, EDGES);
    for (int first : best(as_first, EDGES))
        for (int last : lasts)
            if (first <= last) spans.push_back({first, last + 1});
    std::sort(spans.begin(), spans.end());
    Range leader = spans.empty() ? Range{0, size} : spans[0];
    for (Range span : spans)
        if (merit(span) > merit(leader)) leader = span;
    // However poorly the links rate them, each good start and each good end gets a hearing.
    std::vector<double> standing;
    for (Range span : spans)
        standing.push_back(merit(span) + 3 * (span.start == leader.start || span.end == leader.end));
    std::vector<Candidate> kept;
    auto keep = [&](Range span) {
        if (std::none_of(kept.begin(), kept.end(), [&](const Candidate& each) { return each.span == span; }))
            kept.push_back({span, float(merit(span))});
    };
    for (int index : best(standing, CANDIDATES)) keep(spans[index]);
    for (Range span : grown(target, leader)) keep(span);
    for (Range span : suggested) keep(span);
    return kept;
}

std::vector<Candidate> candidate_gaps(const PairEvidence& pair, const std::vector<float>& gains, int source_gap) {
    const Fragments& target = pair.target;
    const std::vector<double> sums = running_sums(gains);
    std::vector<double> neighbours(sums.size()), merits(sums.size()), standing(sums.size());
    for (int gap = 0; gap <= target.size; ++gap) {
        if (gap > 0) neighbours[gap] += pair.mean[source_gap - 1][gap - 1];
        if (gap < target.size) neighbours[gap] += pair.mean[source_gap][gap];
        merits[gap] =
            sums[gap] / 2 + 2 * neighbours[gap] + target[gap].traits[STARTS_WORD] + target[gap].traits[OUTSIDE];
    }
    const double most = *std::max_element(merits.begin(), merits.end());
    for (int gap = 0; gap <= target.size; ++gap)
        standing[gap] = std::max(merits[gap] - most, 3 * neighbours[gap] - 5) +
                        100 * (target[gap].traits[VACANT] || target.is_hollow(gap));
    std::vector<Candidate> kept;
    for (int gap : best(standing, CANDIDATES)) kept.push_back({{0, gap}, float(merits[gap])});
    return kept;
}

}  // namespace mtrain
