#include "place/describer.h"

#include <optional>

#include "place/lexical.h"

namespace mtrain {
namespace {

// What each target fragment has to do with the element: links from inside it and from outside, links from other
// elements, the same spelling inside and outside, and links and spellings around its edges. Then the encoder's view.
constexpr int INSIDE = 0, BESIDE = MODELS, IN_OTHERS = 2 * MODELS, SAME = IN_OTHERS + 1, AROUND = SAME + 2;
constexpr int LINK_COLUMNS = AROUND + 8, ALL_COLUMNS = LINK_COLUMNS + 2 * ENCODER_SCORES;
constexpr int CONTRAST = 2;  // among the encoder's scores
constexpr Trait COUNTED[] = {STOP, COMMA, DASH, QUOTE, OPEN, CLOSE, UPPER, DIGIT, STARTS_WORD, SPACE_AFTER};

float softened(float sum) { return sum > 1e-3f ? std::log(1 + sum) : std::max(sum, 0.0f); }

// Running sums of the traits that an element and its translation tend to have equally often.
Matrix count_traits(const Fragments& side) {
    Matrix counts(side.size + 1, std::size(COUNTED));
    for (int i = 0; i < side.size; ++i)
        for (size_t k = 0; k < std::size(COUNTED); ++k) counts[i + 1][k] = counts[i][k] + side[i].traits[COUNTED[k]];
    return counts;
}

class PairDescriber {
public:
    PairDescriber(const PairEvidence& pair, const Concordance& concordance, const std::vector<Range>& contents)
        : pair_(pair),
          source_(pair.source),
          target_(pair.target),
          recurrence_(pair, concordance),
          depths_(source_.size),
          counts_{count_traits(source_), count_traits(target_)},
          reached_(target_.size + 1, source_.size) {
        if (!pair.affinities.empty()) familiarity_.emplace(pair);
        for (Range content : contents)
            for (int i = content.start; i < content.end; ++i) ++depths_.at(i);
        for (int j = 0; j < target_.size; ++j) {
            float best = 0;
            for (int i = 0; i < source_.size; ++i) {
                reached_[j + 1][i] = reached_[j][i] + pair.mean[i][j];
                best = std::max(best, pair.mean[i][j]);
            }
            sharpness_ += best / target_.size;
            has_kana_ |= target_[j].spelling.has(HIRAGANA) || target_[j].spelling.has(KATAKANA);
        }
    }

    void describe(const Element& element, Descriptions& found) {
        element_ = &element;
        relate_fragments();
        recurrence_.look_up(element);
        if (familiarity_) familiarity_->look_at(element);
        std::vector<Range> suggested = element.copies;
        suggested.insert(suggested.end(), recurrence_.suggestions().begin(), recurrence_.suggestions().end());
        const auto candidates = element.is_point ? candidate_gaps(pair_, gains_, element.content.end)
                                                 : candidate_spans(target_, gains_, suggested);
        float best_merit = -HUGE_VALF;
        for (const Candidate& each : candidates) best_merit = std::max(best_merit, each.merit);
        const size_t width =
            BASIC_COLUMNS + CONTEXT_COLUMNS + FAMILIARITY_COLUMNS + (pair_.encoder.empty() ? 0 : ENCODER_COLUMNS);
        found.sizes.push_back(int(candidates.size()));
        found.dense.resize(found.dense.size() + width * candidates.size());
        RowWriter write{found.dense.data() + found.dense.size() - width * candidates.size()};
        for (auto [span, merit] : candidates) {
            found.spans.push_back({element.is_point ? span.end : span.start, span.end});
            write_edges(span, write);
            write_contents(span, write);
            write_shape(span, best_merit - merit, write);
            write_setting(write);
            write_context(span, write);
            if (familiarity_)
                familiarity_->describe(span, write);
            else
                write.next += FAMILIARITY_COLUMNS;
            if (!pair_.encoder.empty()) write_encoder(span, write);
            add_lexical_slots(source_, target_, element, span, gains_, found.lexical);
        }
    }

private:
    void relate_fragments() {
        const Range content = element_->content;
        const auto around = element_->around(content);
        int depth = 99;
        for (int i = content.start; i < content.end; ++i) depth = std::min(depth, depths_[i]);
        links_ = Matrix(target_.size, ALL_COLUMNS), totals_ = Matrix(target_.size + 1, ALL_COLUMNS);
        gains_.assign(target_.size, 0);
        for (int j = 0; j < target_.size; ++j) {
            float* row = links_[j];
            for (int model = 0; model < MODELS; ++model) {
                const Matrix& mass = pair_.mass[model];
                row[INSIDE + model] = mass[content.end][j] - mass[content.start][j];
                row[BESIDE + model] = mass[source_.size][j] - row[INSIDE + model];
                gains_[j] += (row[INSIDE + model] - row[BESIDE + model]) / MODELS;
            }
            auto is_same = [&](int i) { return source_[i].spelling.hash == target_[j].spelling.hash; };
            for (int i = 0; i < source_.size; ++i) {
                const bool is_beside = !content.holds(i);
                if (is_beside && depths_[i] >= depth) row[IN_OTHERS] += pair_.mean[i][j];
                if (is_same(i)) row[SAME + is_beside] = 1;
                if (pair_.encoder.empty()) continue;
                float *sums = row + LINK_COLUMNS + 2 * is_beside, *bests = sums + ENCODER_SCORES;
                for (int k : {0, 1}) sums[k] += pair_.encoder[k][i][j];
                bests[0] = std::max(bests[0], 0.4f * pair_.encoder[CONTRAST][i][j]);
                bests[1] = std::max(bests[1], pair_.encoder[CONTRAST + 1][i][j]);
            }
            for (int k = 0; k < 4; ++k)
                row[AROUND + k] = pair_.mean[around[k]][j], row[AROUND + 4 + k] = is_same(around[k]);
            for (int k = 0; k < ALL_COLUMNS; ++k) {
                totals_[j + 1][k] = totals_[j][k] + row[k];
                row[k] = std::min(row[k], 2.0f);
            }
        }
    }

    const float* links(int j) const { return links_[j]; }
    float gain(int j) const { return 0 <= j && j < target_.size ? gains_[j] : 0; }
    float enclosed(Range span, int column) const { return totals_[span.end][column] - totals_[span.start][column]; }

    void write_edges(Range span, RowWriter& write) const {
        const auto places = element_->around(span);
        for (int j : places) write(target_[j].traits.data(), TRAITS), write(links(j), LINK_COLUMNS);
        for (int j : {places[0] - 1, places[1] + 1, places[2] - 1, places[3] + 1})
            write({target_[j].traits[LETTER], target_[j].traits[STARTS_WORD], gain(j)});
    }

    void write_contents(Range span, RowWriter& write) const {
        static const auto squashed = [] {
            std::array<float, 33> values;
            for (int i = 0; i < 33; ++i) values[i] = std::tanh((i - 16) / 2.0f);
            return values;
        }();
        const Range content = element_->content;
        for (int k = BESIDE; k < LINK_COLUMNS; ++k) write({softened(enclosed(span, k))});
        for (int k = INSIDE; k < BESIDE; ++k) write({softened(totals_[target_.size][k] - enclosed(span, k))});
        for (size_t k = 0; k < std::size(COUNTED); ++k) {
            const float ours = counts_[0][content.end][k] - counts_[0][content.start][k];
            const float theirs = counts_[1][span.end][k] - counts_[1][span.start][k];
            write({squashed[std::clamp(int(theirs - ours), -16, 16) + 16]});
        }
    }

    void write_shape(Range span, float merit_missed, RowWriter& write) const {
        const Range content = element_->content;
        const auto& copies = element_->copies;
        const float ours = source_.length(content), theirs = target_.length(span);
        const float source_end = source_[source_.size - 1].characters.end,
                    target_end = target_[target_.size - 1].characters.end;
        const float ratio = std::log((theirs + 2) / (ours * target_end / source_end + 2));
        const float shift =
            target_[span.end - 1].characters.end / target_end - source_[content.end - 1].characters.end / source_end;
        const float is_copy = std::find(copies.begin(), copies.end(), span) != copies.end();
        float mass = 0;
        for (int model = 0; model < MODELS; ++model) mass += enclosed(span, INSIDE + model) / MODELS;
        write({ratio, std::abs(ratio), double(ours == theirs), std::log((span.size() + 1.0f) / (content.size() + 1))});
        write({is_copy, is_copy * (copies.size() == 1), is_copy * softened(ours) / 2, double(!copies.empty())});
        write({shift, std::abs(shift), softened(merit_missed)});
        write({mass / std::max(span.size(), 1), mass / std::max(content.size(), 1)});
    }

    void write_setting(RowWriter& write) const {
        const float size = element_->content.size();
        for (int i : element_->around(element_->content)) write(source_[i].traits.data(), TRAITS);
        write({double(element_->is_point)});
        write(element_->setting.data(), element_->setting.size());
        write({softened(size) / 2, size / source_.size, std::log(float(target_.size) / source_.size)});
    }

    void write_context(Range span, RowWriter& write) {
        write_gap(element_->is_point ? span.end : span.start, -1, write);
        write_gap(span.end, 1, write);
        recurrence_.describe_span(span, write);
        // The weakest spots: a word that has no business inside, and one that is missing.
        float least_inside = 1, most_outside = -1, least_covered = 1, covered = 0, most_intruding = 0;
        for (int j = 0; j < target_.size; ++j) {
            if (span.holds(j))
                least_inside = std::min(least_inside, gains_[j]);
            else
                most_outside = std::max(most_outside, gains_[j]);
        }
        for (int i = 0; i < source_.size; ++i) {
            const float mass = std::min(reached_[span.end][i] - reached_[span.start][i], 1.0f);
            if (element_->content.holds(i))
                least_covered = std::min(least_covered, mass), covered += mass;
            else
                most_intruding = std::max(most_intruding, mass);
        }
        write({least_inside, most_outside, least_covered, covered / std::max(element_->content.size(), 1),
               most_intruding});
        write({sharpness_, double(has_kana_), softened(float(target_.size)) / 4});
    }

    void write_gap(int gap, int outward, RowWriter& write) {
        recurrence_.describe_gap(gap, write);
        write({double(target_[gap].starts_token[0]), double(target_[gap].starts_token[1])});
        for (int j : {gap - 1, gap}) {
            const Fragment& own = target_[j];
            float rest_of_word = 0;
            for (int k = j; own.word >= 0 && target_[k].word == own.word; k += j < gap ? -1 : 1)
                rest_of_word += gain(k);
            write({own.stem_frequency, double(own.spelling.has(HANGUL)), double(own.spelling.has(KATAKANA))});
            write({std::clamp(rest_of_word, -2.0f, 2.0f)});
        }
        float rest_of_clause = 0, words = 0;
        for (int j = gap - (outward < 0); target_[j].spelling.has(ALPHANUMERIC); j += outward)
            rest_of_clause += gain(j), words += target_[j].traits[STARTS_WORD];
        write({std::clamp(rest_of_clause / 2, -2.0f, 2.0f), 1 / (1 + words)});
    }

    void write_encoder(Range span, RowWriter& write) const {
        for (int j : element_->around(span)) write(links(j) + LINK_COLUMNS, ALL_COLUMNS - LINK_COLUMNS);
        for (int k = LINK_COLUMNS; k < ALL_COLUMNS; ++k) write({softened(enclosed(span, k))});
        // How well each fragment of the content finds a match in the span, and the other way round.
        const Range ranges[] = {element_->content, span};
        for (int side : {0, 1}) {
            float sum = 0, least = 5;
            for (int a = ranges[side].start; a < ranges[side].end; ++a) {
                float best = 0;
                for (int b = ranges[!side].start; b < ranges[!side].end; ++b)
                    best = std::max(best, pair_.encoder[CONTRAST][side ? b : a][side ? a : b]);
                sum += best, least = std::min(least, best);
            }
            write({0.4 * sum / std::max(ranges[side].size(), 1), 0.4 * least});
        }
    }

    const PairEvidence& pair_;
    const Fragments &source_, &target_;
    Recurrence recurrence_;
    std::optional<Familiarity> familiarity_;
    std::vector<int> depths_;  // how many elements enclose each source fragment
    std::array<Matrix, 2> counts_;
    Matrix reached_;  // running sums of the links over the target
    float sharpness_ = 0;
    bool has_kana_ = false;

    const Element* element_ = nullptr;
    Matrix links_, totals_;
    std::vector<float> gains_;
};

}  // namespace

Descriptions describe(const PairEvidence& pair, const Concordance& concordance, const std::vector<Range>& contents,
                      const std::vector<Element>& elements) {
    PairDescriber describer(pair, concordance, contents);
    Descriptions found;
    for (const Element& element : elements) describer.describe(element, found);
    return found;
}

}  // namespace mtrain
