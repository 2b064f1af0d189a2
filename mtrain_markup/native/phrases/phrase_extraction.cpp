#include "phrases/phrase_extraction.h"

#include <numeric>

namespace mtrain {

Side::Side(const Source& text) : Corpus(text, {"|||"}) {
    for (std::string& word : vocabulary) word += ' ';
    std::vector<uint32_t> sorted(vocabulary.size()), rank(vocabulary.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(), [&](uint32_t a, uint32_t b) { return vocabulary[a] < vocabulary[b]; });
    std::vector<std::string> spellings;
    for (uint32_t word : sorted) {
        rank[word] = uint32_t(spellings.size());
        spellings.push_back(vocabulary[word].substr(0, vocabulary[word].size() - 1));
    }
    for (uint32_t& word : words) word = rank[word];
    vocabulary.swap(spellings);
    none = rank[0];
    vocabulary[none] = "NULL";
}

AlignedCorpus::AlignedCorpus(const Source& source_text, const Source& target_text, const Source& alignment)
    : source(source_text), target(target_text) {
    if (source.sentences() != target.sentences()) {
        throw Error(source_text.name + " and " + target_text.name + " differ in their number of lines");
    }
    LineReader reader(alignment);
    for (std::string_view line, word; reader.next(line); link_starts.push_back(links.size())) {
        size_t sentence = link_starts.size() - 1;
        if (sentence == source.sentences()) reader.fail("more lines than the corpus has");
        while (!(word = take_word(line)).empty()) {
            uint32_t from, to;
            if (!parse_link(word, from, to) || from >= uint32_t(source.length(sentence)) ||
                to >= uint32_t(target.length(sentence)) || std::max(from, to) > UINT16_MAX) {
                reader.fail("'" + std::string(word) + "' does not link two words of the pair");
            }
            links.emplace_back(from, to);
        }
        std::sort(links.begin() + link_starts.back(), links.end());
        links.erase(std::unique(links.begin() + link_starts.back(), links.end()), links.end());
    }
    if (link_starts.size() <= source.sentences()) reader.fail("fewer lines than the corpus has");
}

namespace {

// The first and last word that a word, or several, link to.
struct Reach {
    int first = INT32_MAX, last = -1;
    void include(int from, int to) { first = std::min(first, from), last = std::max(last, to); }
    bool empty() const { return last < 0; }
};

PhraseWords phrase_words(const Side& side, size_t sentence, int first, int last) {
    PhraseWords words;
    words.fill(side.none);
    std::copy(side.sentence(sentence) + first, side.sentence(sentence) + last + 1, words.begin());
    return words;
}

int orientation(bool monotone, bool swap) { return monotone == swap ? 2 : swap; }

}  // namespace

void extract_phrases(const AlignedCorpus& corpus, size_t sentence, std::vector<PhraseOccurrence>& found) {
    const int source_length = corpus.source.length(sentence), target_length = corpus.target.length(sentence);
    std::vector<Reach> of_source(source_length);
    std::vector<std::vector<int>> sources_of(target_length);
    for (size_t i = corpus.link_starts[sentence]; i < corpus.link_starts[sentence + 1]; ++i) {
        auto [source, target] = corpus.links[i];
        of_source[source].include(target, target);
        sources_of[target].push_back(source);
    }
    // The corners before and after the pair count as linked.
    auto linked = [&](int source, int target) {
        if (target < 0) return source < 0;
        if (target == target_length) return source == source_length;
        return std::count(sources_of[target].begin(), sources_of[target].end(), source) > 0;
    };
    auto add = [&](int left, int right, int first, int last) {
        PhraseOccurrence phrase{};
        phrase.source = phrase_words(corpus.source, sentence, left, right);
        phrase.target = phrase_words(corpus.target, sentence, first, last);
        for (int target = first; target <= last; ++target) {
            for (int source : sources_of[target]) phrase.links |= link_bit(source - left, target - first);
        }
        phrase.previous = orientation(linked(left - 1, first - 1), linked(right + 1, first - 1));
        phrase.next = orientation(linked(right + 1, last + 1), linked(left - 1, last + 1));
        found.push_back(phrase);
    };

    for (int first = 0; first < target_length; ++first) {
        Reach core;
        for (int last = first; last < std::min(target_length, first + kMaxPhraseWords); ++last) {
            for (int source : sources_of[last]) core.include(source, source);
            if (core.empty()) continue;
            if (core.last - core.first >= kMaxPhraseWords) break;
            Reach back;
            for (int source = core.first; source <= core.last; ++source) {
                back.include(of_source[source].first, of_source[source].last);
            }
            if (back.first < first || back.last > last) continue;
            // Unlinked source words may join on either side.
            for (int left = core.first; left >= 0 && (left == core.first || of_source[left].empty()); --left) {
                for (int right = core.last; right < std::min(source_length, left + kMaxPhraseWords); ++right) {
                    if (right > core.last && !of_source[right].empty()) break;
                    add(left, right, first, last);
                }
            }
        }
    }
}

}  // namespace mtrain
