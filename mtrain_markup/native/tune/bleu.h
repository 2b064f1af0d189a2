// Corpus BLEU from counts that add up over sentences.
#pragma once

#include <array>
#include <cmath>

#include "util/text_io.h"

namespace mtrain {

struct BleuCounts {
    std::array<int32_t, 4> matched{}, total{};

    void add(const BleuCounts& other, int sign = 1) {
        for (int n = 0; n < 4; ++n) matched[n] += sign * other.matched[n], total[n] += sign * other.total[n];
    }

    // From 0 to 1. Slightly smoothed, so that a tiny set without any 4-gram match still has a slope.
    double bleu(double reference_words) const {
        if (!total[0]) return 0;
        double product = 1;
        for (int n = 0; n < 4; ++n) product *= (matched[n] + 0.1) / (total[n] + 0.1);
        return std::sqrt(std::sqrt(product)) *
               (total[0] < reference_words ? std::exp(1 - reference_words / total[0]) : 1);
    }
};

// The n-grams of a sentence, as sorted hashes for each order.
class Ngrams {
public:
    explicit Ngrams(std::string_view text) {
        uint64_t ending_here[4] = {};
        size_t length = 0;
        for (std::string_view word; !(word = take_word(text)).empty(); ++length) {
            uint64_t hash = hash_bytes(word);
            for (int n = int(std::min<size_t>(length, 3)); n >= 0; --n) {
                hashes_[n].push_back(ending_here[n] = n ? combine(ending_here[n - 1], hash) : hash);
            }
        }
        for (auto& hashes : hashes_) std::sort(hashes.begin(), hashes.end());
    }

    size_t words() const { return hashes_[0].size(); }

    BleuCounts against(const Ngrams& reference) const {
        BleuCounts counts;
        for (int n = 0; n < 4; ++n) {
            counts.total[n] = int32_t(hashes_[n].size());
            auto theirs = reference.hashes_[n].begin(), end = reference.hashes_[n].end();
            for (uint64_t hash : hashes_[n]) {
                while (theirs != end && *theirs < hash) ++theirs;
                if (theirs != end && *theirs == hash) ++counts.matched[n], ++theirs;
            }
        }
        return counts;
    }

private:
    std::array<std::vector<uint64_t>, 4> hashes_;
};

}  // namespace mtrain
