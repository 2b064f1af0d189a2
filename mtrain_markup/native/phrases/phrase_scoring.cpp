// Two sorts: by target phrase to count pairs and targets, then by source phrase to count sources.
#include "phrases/phrase_scoring.h"

#include "phrases/lexicon.h"
#include "util/external_sort.h"

namespace mtrain {
namespace {

struct PhrasePair {
    PhraseWords source, target;
    uint64_t links;
    uint32_t orientations[6];  // towards the previous phrase, then the next
    uint32_t target_count;
    float inverse_weight;

    uint32_t count() const { return orientations[0] + orientations[1] + orientations[2]; }
};

int compare(const PhraseWords& a, const PhraseWords& b) {
    for (int i = 0; i < kMaxPhraseWords; ++i) {
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

struct ByTarget {
    bool operator()(const PhraseOccurrence& a, const PhraseOccurrence& b) const {
        if (int order = compare(a.target, b.target)) return order < 0;
        if (int order = compare(a.source, b.source)) return order < 0;
        return a.links < b.links;
    }
};

struct BySource {
    bool operator()(const PhrasePair& a, const PhrasePair& b) const {
        if (int order = compare(a.source, b.source)) return order < 0;
        return compare(a.target, b.target) < 0;
    }
};

// Turns occurrences, sorted by target, into counted pairs.
class PairCounter {
public:
    PairCounter(const Lexicon& direct, const Lexicon& inverse, ExternalSorter<PhrasePair, BySource>& out)
        : direct_(direct), inverse_(inverse), out_(out) {}

    void add(const PhraseOccurrence& occurrence) {
        if (!pairs_.empty() && pairs_.back().target != occurrence.target) finish_target();
        if (pairs_.empty() || pairs_.back().source != occurrence.source) {
            if (!pairs_.empty()) finish_pair();
            pairs_.push_back({occurrence.source, occurrence.target, 0, {}, 0, 0});
        }
        if (alignments_.empty() || alignments_.back().links != occurrence.links) {
            alignments_.push_back({occurrence.links, 0});
        }
        ++alignments_.back().count;
        ++pairs_.back().orientations[occurrence.previous];
        ++pairs_.back().orientations[3 + occurrence.next];
    }

    void finish_target() {
        if (pairs_.empty()) return;
        finish_pair();
        uint32_t total = 0;
        for (const PhrasePair& pair : pairs_) total += pair.count();
        for (PhrasePair& pair : pairs_) {
            pair.target_count = total;
            out_.add(pair);
        }
        pairs_.clear();
    }

private:
    struct Alignment {
        uint64_t links;
        uint32_t count;
    };

    uint64_t most_frequent_links(const Lexicon& lexicon) const {
        auto worse = [&](const Alignment& a, const Alignment& b) {
            return a.count != b.count ? a.count < b.count : lexicon.prefers(b.links, a.links);
        };
        return std::max_element(alignments_.begin(), alignments_.end(), worse)->links;
    }

    void finish_pair() {
        PhrasePair& pair = pairs_.back();
        pair.links = most_frequent_links(direct_);
        pair.inverse_weight = float(inverse_.weight(pair.target, pair.source, most_frequent_links(inverse_)));
        alignments_.clear();
    }

    const Lexicon &direct_, &inverse_;
    ExternalSorter<PhrasePair, BySource>& out_;
    std::vector<PhrasePair> pairs_;      // of the current target
    std::vector<Alignment> alignments_;  // of the current pair
};

// Turns pairs, sorted by source, into lines.
class TableWriter {
public:
    TableWriter(const AlignedCorpus& corpus, const Lexicon& direct, const TableSinks& sinks)
        : corpus_(corpus), direct_(direct), phrases_(sinks.phrases), reordering_(sinks.reordering) {}

    void add(const PhrasePair& pair) {
        if (!pairs_.empty() && pairs_.back().source != pair.source) finish_source();
        pairs_.push_back(pair);
    }

    void finish() {
        finish_source();
        phrases_.flush();
        reordering_.flush();
    }

private:
    void finish_source() {
        uint32_t total = 0;
        for (const PhrasePair& pair : pairs_) total += pair.count();
        for (const PhrasePair& pair : pairs_) write(pair, total);
        pairs_.clear();
    }

    void append_field(const Side& side, const PhraseWords& words) {
        for (uint32_t word : words) {
            if (word != side.none) (key_ += side.vocabulary[word]) += ' ';
        }
        key_ += "||| ";
    }

    void write(const PhrasePair& pair, uint32_t source_count) {
        key_.clear();
        append_field(corpus_.source, pair.source);
        append_field(corpus_.target, pair.target);
        const double count = pair.count();

        phrases_ << key_;
        for (double score : {count / pair.target_count, double(pair.inverse_weight), count / source_count,
                             direct_.weight(pair.source, pair.target, pair.links)}) {
            phrases_.real(score) << ' ';
        }
        phrases_ << "|||";
        for (int bit = 0; pair.links >> bit; ++bit) {
            if (pair.links >> bit & 1) {
                phrases_ << ' ' << char('0' + bit % kMaxPhraseWords) << '-' << char('0' + bit / kMaxPhraseWords);
            }
        }
        phrases_ << " ||| ";
        for (uint32_t number : {pair.target_count, source_count, pair.count()}) phrases_.integer(number) << ' ';
        phrases_ << "||| |||\n";

        reordering_ << key_;
        for (int i = 0; i < 6; ++i) {
            reordering_.real((pair.orientations[i] + 0.5) / (count + 1.5)) << (i < 5 ? ' ' : '\n');
        }
    }

    const AlignedCorpus& corpus_;
    const Lexicon& direct_;
    Writer phrases_, reordering_;
    std::vector<PhrasePair> pairs_;  // of the current source
    std::string key_;
};

// Reports `points` evenly over `total` calls.
class Meter {
public:
    Meter(const std::function<void(int)>& advance, int points, size_t total)
        : advance_(advance), points_(points), total_(total) {}

    void tick() {
        for (done_ += points_; done_ >= total_; done_ -= total_) advance_(1);
    }

private:
    const std::function<void(int)>& advance_;
    size_t points_, total_, done_ = 0;
};

}  // namespace

size_t build_tables(const Source& source, const Source& target, const Source& alignment, const TableSinks& sinks,
                    Resources resources, const std::function<void(int)>& advance) {
    const AlignedCorpus corpus(source, target, alignment);
    const Lexicon direct(corpus, false), inverse(corpus, true);
    direct.write(sinks.lex_f2e);
    inverse.write(sinks.lex_e2f);

    resources.memory_bytes /= 2;  // the second sorter fills while the first drains
    ExternalSorter<PhraseOccurrence, ByTarget> occurrences(resources, "occurrences");
    Meter extracting(advance, 15, corpus.source.sentences());
    std::vector<PhraseOccurrence> found;
    for (size_t sentence = 0; sentence < corpus.source.sentences(); ++sentence, extracting.tick()) {
        found.clear();
        extract_phrases(corpus, sentence, found);
        for (const PhraseOccurrence& occurrence : found) occurrences.add(occurrence);
    }

    ExternalSorter<PhrasePair, BySource> pairs(resources, "pairs");
    PairCounter counter(direct, inverse, pairs);
    Meter counting(advance, 25, occurrences.size());
    occurrences.drain([&](const PhraseOccurrence& occurrence) { counter.add(occurrence), counting.tick(); });
    counter.finish_target();

    TableWriter writer(corpus, direct, sinks);
    Meter writing(advance, 60, pairs.size());
    pairs.drain([&](const PhrasePair& pair) { writer.add(pair), writing.tick(); });
    writer.finish();
    return pairs.size();
}

}  // namespace mtrain
