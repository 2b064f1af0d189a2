#include "lm/kneser_ney.h"

#include <array>
#include <cmath>

#include "util/corpus.h"

namespace mtrain {
namespace {

constexpr uint32_t kBegin = 1, kEnd = 2, kNone = UINT32_MAX;

struct Ngram {
    uint32_t context;  // without its last word: an index into the order below
    uint32_t suffix;   // without its first word, likewise
    uint32_t word;
    uint32_t count;
    float probability = 0, backoff = 1;
};
using Level = std::vector<Ngram>;  // sorted by context

// The next order's n-grams. `ending_at` holds the n-gram that ends at each position, and moves up too.
Level count_level(const std::vector<uint32_t>& text, std::vector<uint32_t>& ending_at, size_t contexts) {
    auto extends = [&](size_t at) { return text[at] != kBegin && ending_at[at - 1] != kNone; };
    std::vector<uint32_t> next_slot(contexts + 1);
    for (size_t at = 1; at < text.size(); ++at) {
        if (extends(at)) ++next_slot[ending_at[at - 1] + 1];
    }
    for (size_t context = 0; context < contexts; ++context) next_slot[context + 1] += next_slot[context];
    std::vector<uint64_t> occurrences(next_slot.back());  // word and position, grouped by context
    for (size_t at = 1; at < text.size(); ++at) {
        if (extends(at)) occurrences[next_slot[ending_at[at - 1]]++] = uint64_t(text[at]) << 32 | at;
    }

    Level level;
    std::vector<uint32_t> longer(text.size(), kNone);
    for (uint32_t context = 0, start = 0; context < contexts; start = next_slot[context++]) {
        std::sort(occurrences.begin() + start, occurrences.begin() + next_slot[context]);
        for (size_t i = start; i < next_slot[context]; ++i) {
            uint32_t word = uint32_t(occurrences[i] >> 32), at = uint32_t(occurrences[i]);
            if (i == start || word != level.back().word) level.push_back({context, ending_at[at], word, 0});
            ++level.back().count;
            longer[at] = uint32_t(level.size() - 1);
        }
    }
    ending_at.swap(longer);
    level.shrink_to_fit();
    return level;
}

// Below the highest order, an n-gram counts the different words before it. Those that begin a
// sentence have none, and keep their frequency.
void adjust_counts(Level& lower, const Level& higher) {
    for (const Ngram& ngram : higher) lower[ngram.suffix].count = 0;
    for (const Ngram& ngram : higher) ++lower[ngram.suffix].count;
}

// For counts of 0, 1, 2, and 3 or more.
std::array<double, 4> estimate_discounts(const Level& level) {
    const std::array<double, 4> fallback{0, 0.5, 1, 1.5};
    double with_count[5] = {};
    for (const Ngram& ngram : level) {
        if (ngram.count < 5) ++with_count[ngram.count];
    }
    if (!with_count[1] || !with_count[2] || !with_count[3]) return fallback;
    std::array<double, 4> discounts{};
    double y = with_count[1] / (with_count[1] + 2 * with_count[2]);
    for (int count = 1; count < 4; ++count) {
        discounts[count] = count - (count + 1) * y * with_count[count + 1] / with_count[count];
        // A discount of zero could leave no probability for unseen words.
        if (discounts[count] <= 0 || discounts[count] > count) return fallback;
    }
    return discounts;
}

void interpolate(Level& level, Level* lower) {
    auto discounts = estimate_discounts(level);
    auto discount = [&](const Ngram& ngram) { return discounts[std::min(ngram.count, 3u)]; };
    double uniform = lower ? 0 : 1.0 / (level.size() - 1);  // <s> is never predicted
    for (size_t start = 0, end = 0; start < level.size(); start = end) {
        double total = 0, discounted = 0;
        for (; end < level.size() && level[end].context == level[start].context; ++end) {
            total += level[end].count;
            discounted += discount(level[end]);
        }
        if (lower) (*lower)[level[start].context].backoff = float(discounted / total);
        for (size_t i = start; i < end; ++i) {
            double below = lower ? (*lower)[level[i].suffix].probability : uniform;
            level[i].probability = float((level[i].count - discount(level[i]) + discounted * below) / total);
        }
    }
}

void write_arpa(const std::vector<Level>& levels, const std::vector<std::string>& vocabulary, const Sink& sink) {
    Writer out(sink);
    out << "\\data\\\n";
    for (size_t n = 0; n < levels.size(); ++n) {
        (out << "ngram ").integer(n + 1) << '=';
        out.integer(levels[n].size()) << '\n';
    }
    std::vector<uint32_t> words(levels.size());
    for (size_t n = 0; n < levels.size(); ++n) {
        (out << "\n\\").integer(n + 1) << "-grams:\n";
        for (const Ngram& ngram : levels[n]) {
            const Ngram* prefix = &ngram;
            for (size_t i = n; words[i] = prefix->word, i > 0;) prefix = &levels[--i][prefix->context];
            out.real(std::min(0.0, std::log10(double(ngram.probability))), 7);
            for (size_t i = 0; i <= n; ++i) out << (i ? ' ' : '\t') << vocabulary[words[i]];
            if (n + 1 < levels.size()) (out << '\t').real(std::log10(double(ngram.backoff)), 7);
            out << '\n';
        }
    }
    out << "\n\\end\\\n";
    out.flush();
}

}  // namespace

void estimate_language_model(const Source& source, int order, const Sink& arpa) {
    Corpus corpus(source, {"<unk>", "<s>", "</s>"});
    if (!corpus.sentences()) throw Error(source.name + " is empty, so no language model can be built");
    std::vector<uint32_t> text;
    for (size_t index = 0; index < corpus.sentences(); ++index) {
        text.push_back(kBegin);
        text.insert(text.end(), corpus.sentence(index), corpus.sentence(index) + corpus.length(index));
        text.push_back(kEnd);
    }
    if (text.size() >= kNone) throw Error(source.name + " has more than four billion words");
    corpus.words = std::vector<uint32_t>();

    std::vector<Level> levels(1);
    for (uint32_t word = 0; word < corpus.vocabulary.size(); ++word) levels[0].push_back({0, 0, word, 0});
    std::vector<uint32_t> ending_at = text;
    for (int n = 1; n < order; ++n) {
        levels.push_back(count_level(text, ending_at, levels.back().size()));
        adjust_counts(levels[n - 1], levels[n]);
    }
    for (int n = 0; n < order; ++n) interpolate(levels[n], n ? &levels[n - 1] : nullptr);
    levels[0][kBegin].probability = 1;
    write_arpa(levels, corpus.vocabulary, arpa);
}

}  // namespace mtrain
