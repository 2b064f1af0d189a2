// The ways to translate each range of a sentence, scored as far as is possible without context.
#pragma once

#include <unordered_map>

#include "lm/language_model.h"
#include "phrases/tables.h"
#include "search/search_types.h"

namespace mtrain {

struct Model {
    std::shared_ptr<const PhraseTable> phrases;
    std::shared_ptr<const ReorderingTable> reordering;  // may be null
    std::shared_ptr<const LanguageModel> language;
};

struct Option {
    struct Word {
        uint32_t number;
        float rest;  // the language model's score of the words after it, seeing only this phrase
    };

    // Weighted, for the search.
    float score;                   // tables and penalties
    float hope;                    // with the most that the language model is likely to give
    float previous[3], next[3];    // by orientation
    float best_next[4];            // of the orientations still open: bit 0 for monotone, bit 1 for swap
    float estimate;                // with the language model and reordering as far as they can be guessed
    uint64_t next_key, words_key;  // hashes of `next` and of the text
    std::vector<Word> words;
    LmState last_state;

    // Unweighted, for the result.
    std::array<float, 4> translation;
    std::array<float, 6> reordering;
    bool unknown;
    std::string text, links;
};
using Options = std::vector<Option>;  // best first

// Scores options under one set of weights, and remembers those of recent source phrases.
class OptionSource {
public:
    OptionSource(Model model, const Features& weights, int table_limit)
        : model_(std::move(model)), weights_(weights), table_limit_(table_limit) {}

    std::shared_ptr<const Options> from_table(uint64_t source_key) const;  // null if there are none
    Option forced(uint64_t source_key, const ForcedOption& forced) const;
    Option unknown(uint64_t source_key, const std::string& word) const;
    const Model& model() const { return model_; }
    const Features& weights() const { return weights_; }

private:
    float static_score(const PhraseTable::Target& target) const;
    Option score_words(const PhraseTable::Target& target, bool unknown) const;
    void add_reordering(uint64_t source_key, Option& option) const;
    Options load(uint64_t source_key) const;

    Model model_;
    Features weights_;
    size_t table_limit_;
    mutable std::mutex cache_lock_;
    mutable std::unordered_map<uint64_t, std::shared_ptr<const Options>> cache_;
    mutable size_t cached_options_ = 0;
};

// The options of one sentence, and the estimated score of each range that a search can leave open.
class OptionGrid {
public:
    struct Span {
        int end;
        std::shared_ptr<const Options> options;
    };

    OptionGrid(const OptionSource& source, const Input& input, int max_phrase_length, int widest_gap);

    int length() const { return int(spans_.size()); }
    const std::vector<Span>& starting_at(int start) const { return spans_[start]; }  // shortest first
    float future(int start, int end) const {
        return end == length() ? to_end_[start] : gaps_[size_t(start) * (widest_gap_ + 1) + end - start];
    }

private:
    void add(int start, int end, Option option);
    void estimate_future();

    std::vector<std::vector<Span>> spans_;
    int widest_gap_;
    std::vector<float> gaps_, to_end_;
};

}  // namespace mtrain
