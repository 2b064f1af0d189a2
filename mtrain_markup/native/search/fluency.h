// The language model's score of a phrase after a history.
#pragma once

#include "search/options.h"

namespace mtrain {

struct History {
    LmState state;
    uint64_t key;  // a hash of the state's words
};

// Hypotheses that differ only in coverage ask the same questions, and the model is too large for
// the processor's cache. So one search remembers recent answers, in a table small enough to fit.
class FluencyCache {
public:
    struct alignas(64) Answer {
        uint64_t question;
        uint64_t history_key;
        LmState state;
        float score;
    };

    explicit FluencyCache(const LanguageModel& language) : language_(language), answers_(size_t(1) << kBits) {}

    // Valid until the next call.
    const Answer& ask(const History& history, const Option& option) {
        const uint64_t question = combine(history.key, option.words_key);
        Answer& answer = answers_[question >> (64 - kBits)];
        if (answer.question != question) {
            compute(history.state, option, answer);
            answer.question = question;
        }
        return answer;
    }

private:
    static constexpr int kBits = 12;

    void compute(const LmState& before, const Option& option, Answer& answer) const {
        LmState scratch[2];
        const LmState* state = &before;
        answer.score = 0;
        for (size_t i = 0; i < option.words.size(); ++i) {
            answer.score += language_.score(*state, option.words[i].number, scratch[i & 1]);
            state = &scratch[i & 1];
            if (size_t(state->length) <= i + 1) {  // the words before the phrase no longer matter
                answer.score += option.words[i].rest;
                state = &option.last_state;
                break;
            }
        }
        answer.state = *state;
        answer.history_key = state->key();
    }

    const LanguageModel& language_;
    std::vector<Answer> answers_;
};

}  // namespace mtrain
