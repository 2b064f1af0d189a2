// Word translation probabilities, counted from links, and the lexical weights of phrases.
#pragma once

#include <cmath>

#include "phrases/phrase_extraction.h"

namespace mtrain {

class Lexicon {
public:
    // p(generated | given). The given side is the source, or with `inverse` the target.
    Lexicon(const AlignedCorpus& corpus, bool inverse)
        : given_(inverse ? corpus.target : corpus.source),
          generated_(inverse ? corpus.source : corpus.target),
          inverse_(inverse),
          rows_(given_.vocabulary.size()) {
        std::vector<std::vector<uint32_t>> partners(rows_.size());
        for (size_t sentence = 0; sentence < given_.sentences(); ++sentence) {
            const uint32_t *given = given_.sentence(sentence), *generated = generated_.sentence(sentence);
            std::vector<bool> given_linked(given_.length(sentence)), generated_linked(generated_.length(sentence));
            for (size_t i = corpus.link_starts[sentence]; i < corpus.link_starts[sentence + 1]; ++i) {
                auto [from, to] = corpus.links[i];
                if (inverse) std::swap(from, to);
                partners[given[from]].push_back(generated[to]);
                given_linked[from] = generated_linked[to] = true;
            }
            for (size_t i = 0; i < given_linked.size(); ++i) {
                if (!given_linked[i]) partners[given[i]].push_back(generated_.none);
            }
            for (size_t i = 0; i < generated_linked.size(); ++i) {
                if (!generated_linked[i]) partners[given_.none].push_back(generated[i]);
            }
        }
        for (size_t word = 0; word < rows_.size(); ++word) count_row(partners[word], rows_[word]);
    }

    // Lines of "generated given probability".
    void write(const Sink& sink) const {
        Writer out(sink);
        for (size_t word = 0; word < rows_.size(); ++word) {
            for (const Entry& entry : rows_[word]) {
                out << generated_.vocabulary[entry.word] << ' ' << given_.vocabulary[word] << ' ';
                out.real(entry.units / kUnits, 7) << '\n';
            }
        }
        out.flush();
    }

    double weight(const PhraseWords& given, const PhraseWords& generated, uint64_t links) const {
        double product = 1;
        for (int to = 0; to < kMaxPhraseWords && generated[to] != generated_.none; ++to) {
            double sum = 0;
            int linked = 0;
            for (int from = 0; from < kMaxPhraseWords; ++from) {
                if (links & bit(from, to)) sum += probability(given[from], generated[to]), ++linked;
            }
            product *= linked ? sum / linked : probability(given_.none, generated[to]);
        }
        return product;
    }

    // Moses's choice between equally frequent alignments: the greater list of each generated word's links.
    bool prefers(uint64_t links, uint64_t others) const {
        for (int to = 0; to < kMaxPhraseWords; ++to) {
            std::string mine, theirs;
            for (char from = 0; from < kMaxPhraseWords; ++from) {
                if (links & bit(from, to)) mine += from;
                if (others & bit(from, to)) theirs += from;
            }
            if (mine != theirs) return mine > theirs;
        }
        return false;
    }

private:
    static constexpr double kUnits = 1e7;  // Moses scores phrases with seven decimals
    struct Entry {
        uint32_t word, units;
    };

    static void count_row(std::vector<uint32_t>& partners, std::vector<Entry>& row) {
        std::sort(partners.begin(), partners.end());
        for (auto start = partners.begin(), end = start; start != partners.end(); start = end) {
            end = std::upper_bound(start, partners.end(), *start);
            row.push_back({*start, uint32_t(std::max(1.0, std::nearbyint(kUnits * (end - start) / partners.size())))});
        }
    }

    uint64_t bit(int from, int to) const { return inverse_ ? link_bit(to, from) : link_bit(from, to); }

    // Only asked about words that the corpus links.
    double probability(uint32_t given, uint32_t generated) const {
        auto before = [](const Entry& entry, uint32_t word) { return entry.word < word; };
        return std::lower_bound(rows_[given].begin(), rows_[given].end(), generated, before)->units / kUnits;
    }

    const Side &given_, &generated_;
    bool inverse_;
    std::vector<std::vector<Entry>> rows_;
};

}  // namespace mtrain
