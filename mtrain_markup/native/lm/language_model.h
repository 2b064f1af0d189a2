// A memory-mapped back-off n-gram model. Scores are natural logarithms.
#pragma once

#include <cmath>

#include "util/hash_index.h"

namespace mtrain {

constexpr int kMaxOrder = 6;

// Only as much history as can change a later score, so that more hypotheses recombine.
struct LmState {
    uint32_t words[kMaxOrder - 1];  // the latest first
    float backoffs[kMaxOrder - 1];  // of the latest 1, 2, ... words
    int length = 0;

    uint64_t key() const {
        uint64_t key = 0;
        for (int i = 0; i < length; ++i) key = combine(key, words[i]);
        return scramble(key);
    }
};

void compile_language_model(const Source& arpa, const Sink& copy, const Resources& resources);

class LanguageModel {
public:
    // A back-off weight of -0 marks an n-gram that nothing continues.
    struct Scores {
        float probability, backoff;
    };
    struct NgramEntry {
        uint64_t key;
        Scores scores;
    };
    struct WordEntry {
        uint64_t key, number;
    };
    static constexpr uint32_t kUnknown = 0;

    // Keys run from the predicted word back through its history.
    static uint64_t first_key(uint32_t word) { return combine(0x5bd1e995, word); }
    static uint64_t longer_key(uint64_t key, uint32_t earlier_word) { return combine(key, earlier_word); }

    LanguageModel(std::string_view bytes, std::string name);
    LanguageModel(const LanguageModel&) = delete;

    uint32_t number(std::string_view word) const;
    uint32_t end_of_sentence() const { return end_of_sentence_; }
    const LmState& begin_state() const { return begin_state_; }

    // The two states must be different objects.
    float score(const LmState& before, uint32_t word, LmState& after) const {
        const uint64_t unigram_key = first_key(word);
        // The probes miss the processor's cache, so start them all before waiting for the first.
        uint64_t key = unigram_key;
        for (int i = 0; i < before.length; ++i) ngrams_.prefetch(key = longer_key(key, before.words[i]));

        const Scores* scores = &file_.element<Scores>(unigrams_, word);
        float probability = scores->probability;
        after.words[0] = word;
        after.backoffs[0] = scores->backoff;
        after.length = is_continued(*scores);
        int matched = 0;  // words of history
        key = unigram_key;
        for (int used = 1; used <= before.length; ++used) {
            key = longer_key(key, before.words[used - 1]);
            const NgramEntry* entry = ngrams_.find(key);
            if (!entry && has_every_suffix_) break;
            if (entry) probability = entry->scores.probability, matched = used;
            if (used == kMaxOrder - 1) break;
            after.words[used] = before.words[used - 1];
            after.backoffs[used] = entry ? entry->scores.backoff : 0;
            if (entry && is_continued(entry->scores)) after.length = used + 1;
        }
        for (int i = matched; i < before.length; ++i) probability += before.backoffs[i];
        return probability;
    }

    // With <s> and </s>.
    double score_sentence(const std::vector<uint32_t>& words) const;

private:
    static bool is_continued(const Scores& scores) {
        uint32_t bits;
        std::memcpy(&bits, &scores.backoff, sizeof bits);
        return bits != 0x80000000;
    }

    MappedFile file_;
    HashIndex<WordEntry> words_;
    HashIndex<NgramEntry> ngrams_;
    uint64_t unigrams_, vocabulary_size_;
    bool has_every_suffix_;  // false in some pruned models, where a longer match can follow a miss
    uint32_t end_of_sentence_;
    LmState begin_state_;
};

}  // namespace mtrain
