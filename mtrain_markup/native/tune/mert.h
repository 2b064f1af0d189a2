// Minimum error rate training (Och, 2003) over accumulated n-best lists.
#pragma once

#include <unordered_set>

#include "search/decoder.h"
#include "tune/bleu.h"

namespace mtrain {

// Keeps weights near the untuned ones, where the tuning set says too little.
struct Prior {
    Features weights;
    double strength;  // BLEU, from 0 to 1, per squared distance
};

class CandidatePool {
public:
    struct Sentence {
        explicit Sentence(const std::string& reference_text) : reference(reference_text) {}

        Ngrams reference;
        std::array<std::vector<float>, kFeatureCount> columns;  // a feature of every candidate
        std::vector<BleuCounts> counts;
        std::unordered_set<uint64_t> known;
        BleuCounts latest_best;
    };

    explicit CandidatePool(const std::vector<std::string>& references);

    // Decodes the sentences from `first` on, and returns how many candidates were new.
    size_t extend(const Decoder& decoder, const std::vector<Input>& inputs, size_t first, size_t count, int threads);
    // Adds one sentence's candidates, best first.
    size_t add(size_t sentence, const std::vector<Result>& results);
    // Of the best translations last added.
    double decoded_bleu() const;

    // From each start, climbs along every direction in turn until none helps.
    // Returns the weights reached, each with its BLEU less the prior's penalty.
    std::vector<std::pair<Features, double>> climb(const std::vector<Features>& starts,
                                                   const std::vector<Features>& directions, const Prior& prior,
                                                   double longest_step, int threads) const;

private:
    std::vector<Sentence> sentences_;
    double reference_words_ = 0;
};

}  // namespace mtrain
