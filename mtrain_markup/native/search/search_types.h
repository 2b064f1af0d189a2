// What goes into a search and what comes out. Ranges are half-open.
#pragma once

#include <array>
#include <string>
#include <tuple>
#include <vector>

namespace mtrain {

// The order of SLOTS in engines/phrase_based/embedded/configuration.py.
enum Feature {
    kReordering = 0,  // six values
    kDistortion = 6,
    kLanguageModel,
    kWordPenalty,
    kPhrasePenalty,
    kTranslation,  // four values
    kUnknownWord = kTranslation + 4,
    kFeatureCount
};
using Features = std::array<float, kFeatureCount>;

struct Settings {
    int pop_limit, stack_size;
    int distortion_limit;  // negative for the widest that a coverage can hold
    int table_limit;       // 0 for none
    int max_phrase_length;
    float beam_threshold;  // a ratio to the best hypothesis; 0 for none
};

struct ForcedOption {
    int start, end;
    std::string text;
    float probability;
};

// What may happen to table phrases that overlap a forced range.
enum class Forcing { kExclusive, kInclusive, kConstraint };

struct Input {
    std::vector<std::string> words;
    std::vector<ForcedOption> forced;
    std::vector<std::pair<int, int>> zones;
    std::vector<int> walls;  // each stands before the word with its number
    Forcing forcing;
};

struct Result {
    std::string text;
    std::vector<std::pair<int, int>> links;
    std::vector<std::tuple<int, int, int, int>> phrases;  // source range, target range
    Features features{};
    float score = 0;
};

}  // namespace mtrain
