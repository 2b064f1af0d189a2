// All the pairs of a job, indexed so that any stretch of text can be counted and found again.
#pragma once

#include <array>
#include <unordered_map>

#include "place/fragments.h"

namespace mtrain {

// Text in lower case, with one space for each run of anything but letters and digits, and one at each end.
using Folded = std::u16string;
using FoldedView = std::u16string_view;

// A suffix array.
class TextIndex {
public:
    static constexpr int DEPTH = 48;  // a longer stretch is taken for its beginning

    void add(const Folded& text);
    void sort();

    Range everything() const { return {0, int(suffixes_.size())}; }
    // Of suffixes that share their first `depth` characters, those that go on with this one.
    Range narrowed(Range suffixes, int depth, char16_t next) const;
    Range find(FoldedView wanted) const;

    int number_of(int suffix) const;
    FoldedView text(int number) const;

private:
    Folded texts_;  // each ends in a zero
    std::vector<int> starts_{0}, suffixes_;

    // The first steps of a search halve the widest ranges, so their answers are kept.
    static constexpr int KEPT_DEPTH = 4, FEW = 64;
    static uint64_t step_key(int start, int depth, char16_t next) { return uint64_t(start) << 24 | depth << 16 | next; }
    std::unordered_map<uint64_t, Range> first_steps_;
};

class Concordance {
public:
    using Pair = std::array<Folded, 2>;

    // A pair that recurs counts once, as it would only confirm itself.
    explicit Concordance(const std::vector<Pair>& pairs = {});

    int size() const { return int(numbers_.size()); }
    int number_of(const Pair& pair) const;  // -1 for a stranger

    std::array<TextIndex, 2> sides;

private:
    std::unordered_map<uint64_t, int> numbers_;
};

// How often the stretches of one text occur in an index, that text itself aside.
class StretchCounter {
public:
    StretchCounter(const TextIndex& index, FoldedView text, bool is_indexed)
        : index_(index), text_(text), is_indexed_(is_indexed), ranges_(2 * text.size()) {}

    // With `opens` or `closes`, only where a word does so too.
    float count(int start, int end, bool opens = false, bool closes = false);

private:
    const TextIndex& index_;
    FoldedView text_;
    bool is_indexed_;
    std::vector<std::vector<Range>> ranges_;  // by start and `opens`, then by length
};

}  // namespace mtrain
