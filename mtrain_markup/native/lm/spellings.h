// Choosing among the spellings of each word, by Viterbi search under a language model.
#pragma once

#include <unordered_map>

#include "lm/language_model.h"

namespace mtrain {

// For each word, the index of its spelling in the likeliest sentence. Ties go to the earlier spelling.
inline std::vector<size_t> choose_spellings(const LanguageModel& model,
                                            const std::vector<std::vector<std::string>>& words) {
    struct Path {
        LmState state;
        double score;
        size_t previous, spelling;
    };
    // The best path into each state, word after word. Those from `first` on end at the latest word.
    std::vector<Path> paths{Path{model.begin_state(), 0, 0, 0}};
    size_t first = 0;
    for (const std::vector<std::string>& spellings : words) {
        if (spellings.empty()) throw Error("a word has no spelling");
        const size_t end = paths.size();
        std::unordered_map<uint64_t, size_t> by_state;
        for (size_t spelling = 0; spelling < spellings.size(); ++spelling) {
            const uint32_t word = model.number(spellings[spelling]);
            for (size_t previous = first; previous < end; ++previous) {
                Path path{LmState{}, paths[previous].score, previous, spelling};
                path.score += model.score(paths[previous].state, word, path.state);
                auto [holder, is_new] = by_state.emplace(path.state.key(), paths.size());
                if (is_new) {
                    paths.push_back(path);
                } else if (path.score > paths[holder->second].score) {
                    paths[holder->second] = path;
                }
            }
        }
        first = end;
    }

    size_t best = first;
    for (size_t last = first; last < paths.size(); ++last) {
        LmState unused;
        paths[last].score += model.score(paths[last].state, model.end_of_sentence(), unused);
        if (paths[last].score > paths[best].score) best = last;
    }
    std::vector<size_t> chosen(words.size());
    for (auto choice = chosen.rbegin(); choice != chosen.rend(); ++choice) {
        *choice = paths[best].spelling;
        best = paths[best].previous;
    }
    return chosen;
}

}  // namespace mtrain
