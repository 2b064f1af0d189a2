// One side of a pair, divided into fragments: the stretches between which a tag can go.
#pragma once

#include <array>
#include <cmath>

#include "util/common.h"

namespace mtrain {

// Those up to VACANT are yes or no. placement/learned/features.py finds those before OUTSIDE.
enum Trait {
    LETTER,
    UPPER,
    DIGIT,
    STOP,
    COMMA,
    DASH,
    QUOTE,
    OPEN,
    CLOSE,
    HIRAGANA,
    HAN_OR_KATAKANA,
    OUTSIDE,
    SPACE_BEFORE,
    SPACE_AFTER,
    STARTS_WORD,
    ENDS_WORD,
    VACANT,
    FREQUENCY,
    LENGTH,
    TRAITS
};

// Further bits of a spelling, which are no traits.
enum Sign { HANGUL = OUTSIDE, KATAKANA, ALPHANUMERIC, NEVER_SPACED };

struct Spelling {
    uint64_t hash = 0, bits = 0;

    bool has(int bit) const { return bits >> bit & 1; }
};

struct Range {
    int start, end;

    int size() const { return end - start; }
    bool holds(int index) const { return start <= index && index < end; }
    bool operator==(Range other) const { return start == other.start && end == other.end; }
    bool operator<(Range other) const { return start != other.start ? start < other.start : end < other.end; }
};

struct Fragment {
    Range characters{};
    Spelling spelling;
    int word = -1;
    uint64_t word_hash = 0, kind = 0;  // `kind` has a bit for each trait that is yes or no
    std::array<uint64_t, 2> endings{};  // of its word: the last two characters, and the last three
    std::array<float, TRAITS> traits{};
    std::array<bool, 2> starts_token{};  // in each tokenization
    float stem_frequency = 0;
};

class Fragments {
public:
    // Each fragment comes with all but its kind and the traits that its place decides.
    Fragments(std::u32string text, const std::vector<Fragment>& fragments)
        : text(std::move(text)), size(int(fragments.size())), padded_(size + 2 * PAD) {
        std::copy(fragments.begin(), fragments.end(), padded_.begin() + PAD);
        std::vector<int> word_lengths(size ? fragments.back().word + 1 : 0);
        for (const Fragment& each : fragments) word_lengths.at(each.word) += each.characters.size();
        for (int i = -PAD; i < size + PAD; ++i) {
            Fragment& own = padded_[i + PAD];
            if (i < 0 || i >= size) {
                own.traits[OUTSIDE] = 1;
            } else {
                for (int trait = 0; trait < OUTSIDE; ++trait) own.traits[trait] = own.spelling.has(trait);
                own.traits[SPACE_BEFORE] = is_spaced(i), own.traits[SPACE_AFTER] = is_spaced(i + 1);
                own.traits[STARTS_WORD] = own.word != (*this)[i - 1].word;
                own.traits[ENDS_WORD] = own.word != (*this)[i + 1].word;
                own.traits[LENGTH] = std::log(float(word_lengths[own.word])) / 2;
            }
            own.traits[VACANT] = 0 <= i && i <= size && is_vacant(i);
            for (int trait = 0; trait <= VACANT; ++trait) own.kind |= uint64_t(own.traits[trait]) << trait;
        }
    }

    // Beyond either end, there are fragments that have only the trait OUTSIDE.
    const Fragment& operator[](int index) const { return padded_[std::clamp(index, -PAD, size + PAD - 1) + PAD]; }

    int length(Range range) const {
        return range.size() > 0 ? (*this)[range.end - 1].characters.end - (*this)[range.start].characters.start : 0;
    }

    bool is_spaced(int gap) const {
        return gap <= 0 || gap >= size || (*this)[gap - 1].characters.end < (*this)[gap].characters.start;
    }

    // As `is_vacant` in placement/projection/word_links.py.
    bool is_vacant(int gap) const {
        const int start = (*this)[gap - 1].characters.end;
        const int end = gap < size ? (*this)[gap].characters.start : int(text.size());
        if (gap <= 0 || gap >= size || start >= end) return start < end;
        return text.compare(start, end - start, U"  ") == 0 || (*this)[gap].spelling.has(NEVER_SPACED);
    }

    // Between quotation marks or brackets that enclose nothing.
    bool is_hollow(int gap) const {
        const auto &before = (*this)[gap - 1].traits, &after = (*this)[gap].traits;
        return (before[OPEN] || before[QUOTE]) && (after[CLOSE] || after[QUOTE]);
    }

    const std::u32string text;
    const int size;

private:
    static constexpr int PAD = 2;

    std::vector<Fragment> padded_;
};

}  // namespace mtrain
