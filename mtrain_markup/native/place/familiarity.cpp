#include "place/familiarity.h"

namespace mtrain {
namespace {

constexpr int STEMS = 1;
constexpr float LEAST_KNOWN = 0.35f;

bool ends_sentence(const Fragments& side, int index) {
    const char32_t first = side.text[side[index].characters.start];
    const bool is_stop = side[index].traits[STOP] && (side[index].traits[SPACE_AFTER] || first > 0x7f);
    return is_stop || first == U'\u0964' || first == U'\u061f';  // India's danda and the Arabic question mark
}

float limited(float difference) { return std::clamp(difference, -2.0f, 2.0f) / 2; }

}  // namespace

Familiarity::Familiarity(const PairEvidence& pair) : pair_(pair) {
    std::vector<float> source(pair.source.size), target(pair.target.size);
    for (int i = 0; i < pair.source.size; ++i) {
        const float* row = pair.affinities[STEMS][i];
        for (int j = 0; j < pair.target.size; ++j)
            source[i] = std::max(source[i], row[j]), target[j] = std::max(target[j], row[j]);
    }
    sides_ = {side_of(pair.source, std::move(source)), side_of(pair.target, std::move(target))};
}

Familiarity::Side Familiarity::side_of(const Fragments& fragments, std::vector<float> known) const {
    Side side{std::move(known), Matrix(fragments.size + 1, COUNTS), std::vector<std::array<float, 2>>(fragments.size)};
    for (int i = 0; i < fragments.size; ++i) {
        const Fragment& own = fragments[i];
        const bool is_unknown = own.starts_token[STEMS] && own.traits[LETTER] && side.known[i] < LEAST_KNOWN;
        const float added[] = {float(ends_sentence(fragments, i)), own.traits[COMMA], own.traits[QUOTE],
                               own.traits[OPEN] - own.traits[CLOSE], float(is_unknown)};
        for (int k = 0; k < COUNTS; ++k) side.counts[i + 1][k] = side.counts[i][k] + added[k];
        for (int earlier = 0; earlier < i; ++earlier)
            if (fragments[earlier].spelling.hash == own.spelling.hash)
                ++side.repetitions[i][0], ++side.repetitions[earlier][1];
    }
    return side;
}

void Familiarity::look_at(const Element& element) {
    element_ = &element;
    best_ = Matrix(pair_.target.size, 4);
    for (int tokenization : {0, 1}) {
        for (int i = 0; i < pair_.source.size; ++i) {
            const float* row = pair_.affinities[tokenization][i];
            const int column = 2 * tokenization + !element.content.holds(i);
            for (int j = 0; j < pair_.target.size; ++j) best_[j][column] = std::max(best_[j][column], row[j]);
        }
    }
}

void Familiarity::describe(Range span, RowWriter& write) const {
    const auto places = element_->around(span);
    for (int j : {places[0] - 1, places[0], places[1], places[2], places[3], places[3] + 1}) write(best_[j], 4);
    for (int tokenization : {0, 1}) describe_matches(span, tokenization, write);
    for (int i : element_->around(element_->content))
        write({0 <= i && i < pair_.source.size ? sides_[0].known[i] : 0});
    describe_counts(span, write);
}

// How well the span's fragments and the content's find each other, and whether any has a better match elsewhere.
void Familiarity::describe_matches(Range span, int tokenization, RowWriter& write) const {
    const Range content = element_->content;
    float sum = 0, intruding = 0, missed = 0;
    for (int j = 0; j < pair_.target.size; ++j) {
        const float *own = best_[j] + 2 * tokenization, lead = own[0] - own[1];
        if (span.holds(j))
            sum += own[0], intruding = std::max(intruding, -lead);
        else
            missed = std::max(missed, lead);
    }
    write({sum / std::max(span.size(), 1), intruding, missed});
    float found = 0, least = 1, elsewhere = 0;
    for (int i = content.start; i < content.end; ++i) {
        const float* row = pair_.affinities[tokenization][i];
        float inside = 0;
        for (int j = span.start; j < span.end; ++j) inside = std::max(inside, row[j]);
        found += inside, least = std::min(least, inside);
        elsewhere = std::max(elsewhere, sides_[0].known[i] - inside);
    }
    write({found / std::max(content.size(), 1), least, elsewhere});
}

void Familiarity::describe_counts(Range span, RowWriter& write) const {
    const Range ranges[] = {element_->content, span};
    const int sizes[] = {pair_.source.size, pair_.target.size};
    auto before = [&](int side, int count) { return sides_[side].counts[ranges[side].start][count]; };
    auto within = [&](int side, int count) { return sides_[side].counts[ranges[side].end][count] - before(side, count); };
    auto after = [&](int side, int count) {
        return sides_[side].counts[sizes[side]][count] - sides_[side].counts[ranges[side].end][count];
    };
    write({std::min(within(0, UNKNOWN), 4.0f) / 2, std::min(within(1, UNKNOWN), 4.0f) / 2,
           limited(within(1, UNKNOWN) - within(0, UNKNOWN))});
    for (int count : {SENTENCES, COMMAS})
        write({limited(before(1, count) - before(0, count)), limited(after(1, count) - after(0, count))});
    for (int side : {0, 1}) write({double(int(within(side, QUOTES)) % 2), limited(within(side, BRACKETS))});
    // A word's second occurrence is mostly translated by the second occurrence of its translation.
    for (bool is_last : {false, true}) {
        auto repeated = [&](int side, int direction) {
            const int index = is_last ? ranges[side].end - 1 : ranges[side].start;
            return ranges[side].size() ? sides_[side].repetitions[index][direction] : 0;
        };
        write({limited(repeated(1, 0) - repeated(0, 0)), limited(repeated(1, 1) - repeated(0, 1))});
    }
}

}  // namespace mtrain
