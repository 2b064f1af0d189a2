// Conventions: which words stand at a candidate's edges, alone, beside the source's, and for this kind of tag.
#pragma once

#include "place/describer.h"

namespace mtrain {

// Appends LEXICAL_COLUMNS slots. placement/learned/features.py knows which depend on the tag's name.
inline void add_lexical_slots(const Fragments& source, const Fragments& target, const Element& element, Range span,
                              const std::vector<float>& gains, std::vector<uint32_t>& slots) {
    const auto places = element.around(span), around = element.around(element.content);
    auto theirs = [&](int k) -> const Fragment& { return target[places[k]]; };
    auto ours = [&](int k) -> const Fragment& { return source[around[k]]; };
    auto joined = [](uint64_t left, uint64_t right) { return left * 1'000'003 + right; };
    uint64_t salt = element.is_point, content = 0, enclosed = 0;
    auto add = [&](uint64_t key) {
        slots.push_back(uint32_t((key * 131 + salt) * 0x9E3779B97F4A7C15ULL >> 40) % LEXICAL_SLOTS);
        salt += 2;
    };
    for (int i = element.content.start; i < element.content.end; ++i) content += source[i].spelling.hash;
    for (int j = places[0] + 1; j <= places[2]; ++j) enclosed += target[j].spelling.hash;

    for (int k = 0; k < 4; ++k) add(theirs(k).word_hash);
    for (int k = 0; k < 4; ++k) add(theirs(k).spelling.hash * 31 + theirs(k).kind);
    for (int k = 0; k < 4; ++k) add(joined(theirs(k).word_hash, ours(k).word_hash));
    for (int k = 0; k < 4; ++k) add(joined(theirs(k).spelling.hash, ours(k).kind));
    for (int k : {0, 2}) add(joined(theirs(k).spelling.hash, theirs(k + 1).spelling.hash));
    for (int k : {0, 2}) add(joined(theirs(k).kind, theirs(k + 1).kind) * 8191 + ours(k).kind * 127 + ours(k + 1).kind);
    add(joined(enclosed, content));
    add(enclosed);
    add(theirs(0).word_hash * 8191 + theirs(3).word_hash);
    for (int k = 0; k < 4; ++k) add(joined(theirs(k).spelling.hash, element.label));
    for (int k = 0; k < 4; ++k) add(joined(theirs(k).kind, element.label));

    // Only the rankers that work without a model read the rest. An ending tells the part of speech of an unknown word.
    for (int k = 0; k < 4; ++k) add(theirs(k).endings[0]), add(theirs(k).endings[1]);
    for (int k : {1, 2}) add(joined(theirs(k).endings[0], ours(k).endings[0]));
    for (int j : {places[0] - 1, places[0], places[2] - 1, places[2]})
        add(joined(joined(target[j].spelling.hash, target[j + 1].spelling.hash), target[j + 2].spelling.hash));
    for (int j : places) {
        const float gain = 0 <= j && j < target.size ? gains[j] : 0;
        add(joined(target[j].word_hash, (gain > 0.3f) + 2 * (gain < -0.3f)));
    }
}

}  // namespace mtrain
