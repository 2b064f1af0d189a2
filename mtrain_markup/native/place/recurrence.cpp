#include "place/recurrence.h"

namespace mtrain {
namespace {

constexpr int MOST_SIGHTINGS = 100, MOST_WITNESSES = 12, SUGGESTIONS = 4;

float ratio(float part, float whole) { return std::min(part / (whole + 0.5f), 1.0f); }
float amount(float count) { return std::log1p(count) / 3; }

// How many times a stretch of the text stands before it, and after it.
std::pair<int, int> repetitions(FoldedView text, Range stretch) {
    const FoldedView wanted = text.substr(stretch.start, stretch.size());
    const bool opens = text[stretch.start - 1] == ' ' && wanted.size() < 3;  // a letter is in many words
    int before = 0, after = 0;
    for (size_t at = text.find(wanted); !wanted.empty() && at != text.npos; at = text.find(wanted, at + 1))
        if (!opens || text[at - 1] == ' ') before += int(at)<stretch.start, after += int(at)> stretch.start;
    return {before, after};
}

}  // namespace

Recurrence::Recurrence(const PairEvidence& pair, const Concordance& concordance)
    : pair_(pair),
      concordance_(concordance),
      source_(pair.folded[0].text),
      target_(pair.folded[1].text),
      own_number_(concordance.number_of({pair.folded[0].text, pair.folded[1].text})),
      counter_(concordance.sides[1], target_, own_number_ >= 0) {}

// Without spaces at its edges. It is empty for fragments without a letter or a digit.
Range Recurrence::folded(int side, Range fragments) const {
    const Fragments& all = side ? pair_.target : pair_.source;
    const FoldedText& text = pair_.folded[side];
    if (fragments.start < 0 || fragments.size() <= 0 || fragments.end > all.size) return {1, 1};
    Range found{text.places[all[fragments.start].characters.start], text.places[all[fragments.end - 1].characters.end]};
    while (found.size() > 0 && text.text[found.start] == ' ') ++found.start;
    while (found.size() > 0 && text.text[found.end - 1] == ' ') --found.end;
    return found.size() > 0 ? found : Range{1, 1};
}

float Recurrence::count(Range span, bool opens, bool closes) {
    const Range stretch = folded(1, span);
    return counter_.count(stretch.start, stretch.end, opens, closes);
}

void Recurrence::look_up(const Element& element) {
    content_ = element.is_point ? Range{1, 1} : folded(0, element.content);
    sightings_ = best_dice_ = 0;
    witnesses_.clear(), suggestions_.clear();
    if (!content_.size()) return;
    // Without spaces in the script, the content may stand inside any run of letters.
    auto is_spaced = [&](int letter, int beside) { return source_[beside] == ' ' && source_[letter] < 0x0e00; };
    const int start = content_.start - is_spaced(content_.start, content_.start - 1);
    find_witnesses(source_.substr(start, content_.end + is_spaced(content_.end - 1, content_.end) - start));
    if (!witnesses_.empty()) suggest();
}

// The shortest pairs say the most.
void Recurrence::find_witnesses(FoldedView wanted) {
    const TextIndex& sources = concordance_.sides[0];
    const Range found = sources.find(wanted);
    std::vector<std::pair<size_t, int>> others;
    for (int suffix = found.start; suffix < std::min(found.end, found.start + MOST_SIGHTINGS); ++suffix)
        if (int number = sources.number_of(suffix); number != own_number_)
            others.emplace_back(sources.text(number).size(), number);
    std::sort(others.begin(), others.end());
    others.erase(std::unique(others.begin(), others.end()), others.end());
    sightings_ = others.empty() ? 0 : float(found.size() - (own_number_ >= 0));
    others.resize(std::min<size_t>(others.size(), MOST_WITNESSES));
    for (auto [length, number] : others) {
        Witness witness{concordance_.sides[1].text(number), float(content_.size() + 2) / length, {}};
        const FoldedView other = witness.target;
        for (int j = 0; j < pair_.target.size; ++j) {
            const Range first = folded(1, {j, j + 1});
            const FoldedView rest = target_.substr(first.start);
            size_t longest = 0;
            for (size_t at = 0; first.size() && at < other.size(); ++at) {
                size_t same = 0;
                while (same < rest.size() && at + same < other.size() && other[at + same] == rest[same]) ++same;
                longest = std::max(longest, same);
            }
            witness.matches.push_back(int(longest));
        }
        witnesses_.push_back(std::move(witness));
    }
}

// Of the witnesses, those whose target has the span.
float Recurrence::share(Range span, bool by_coverage) const {
    const int length = witnesses_.empty() ? 0 : folded(1, span).size();
    if (!length) return 0;
    while (!folded(1, {span.start, span.start + 1}).size()) ++span.start;
    float having = 0, all = 0;
    for (const Witness& witness : witnesses_) {
        const float weight = by_coverage ? witness.coverage * witness.coverage : 1;
        having += weight * (witness.matches[span.start] >= length), all += weight;
    }
    return having / all;
}

float Recurrence::dice(Range span) {
    const float together = share(span) * sightings_;
    return together ? 2 * together / (sightings_ + std::max(count(span), together)) : 0;
}

void Recurrence::suggest() {
    std::vector<std::pair<float, Range>> rated;
    for (int start = 0; start < pair_.target.size; ++start) {
        if (!folded(1, {start, start + 1}).size()) continue;
        for (int end = start + 1; end <= pair_.target.size && share({start, end}) > 0.3f; ++end) {
            if (!folded(1, {end - 1, end}).size()) continue;
            const float association = dice({start, end});
            const float stretch = float(target_.size()) / source_.size();
            const float misfit = std::abs(std::log(folded(1, {start, end}).size() / (stretch * content_.size())));
            best_dice_ = std::max(best_dice_, association);
            rated.emplace_back(0.1f * misfit - association, Range{start, end});
        }
    }
    const size_t kept = std::min<size_t>(rated.size(), SUGGESTIONS);
    std::partial_sort(rated.begin(), rated.begin() + kept, rated.end());
    for (size_t i = 0; i < kept; ++i) suggestions_.push_back(rated[i].second);
}

// For a gap inside a run of letters: how firmly they stick together, and whether words end or begin as its two sides
// do.
void Recurrence::describe_gap(int gap, RowWriter& write) {
    const int at = gap < pair_.target.size ? pair_.folded[1].places[pair_.target[gap].characters.start] : 0;
    if (!at || target_[at - 1] == ' ' || target_[at] == ' ') {
        write.next = std::fill_n(write.next, GAP_COLUMNS, 0.0f);
        return;
    }
    auto seen = [&](int left, int right) { return counter_.count(at - left, at + right); };
    for (int reach : {1, 2, 3}) write({ratio(seen(reach, 1), seen(reach, 0)), ratio(seen(1, reach), seen(0, reach))});
    const int start = int(target_.rfind(' ', at)) + 1, end = int(target_.find(' ', at));
    const float as_word = counter_.count(start, at, true, true);
    write({
        amount(seen(1, 1)),
        amount(as_word),
        ratio(as_word, counter_.count(start, at, true, false)),
        amount(counter_.count(at, end, true, true)),
        amount(counter_.count(at, end, false, true)),
        ratio(counter_.count(at - 2, at, false, true), seen(2, 0)),
        ratio(counter_.count(at, at + 2, true, false), seen(0, 2)),
    });
}

void Recurrence::describe_span(Range span, RowWriter& write) {
    if (!content_.size()) span = {0, 0};
    const auto [start, end] = span;
    const float seen = count(span), shared = share(span), association = dice(span);
    for (Range longer : {Range{start - 1, end}, Range{start, end + 1}})
        write({ratio(count(longer), seen), shared - share(longer)});
    for (Range shorter : {Range{start + 1, end}, Range{start, end - 1}})
        write({ratio(seen, count(shorter)), std::max(share(shorter) - shared, 0.0f)});
    const Range stretch = folded(1, span);
    bool has_heading = false, is_heading = false;
    for (const Witness& witness : witnesses_) {
        if (witness.coverage < 1) break;
        has_heading = true;
        is_heading |=
            witness.target.substr(1, witness.target.size() - 2) == target_.substr(stretch.start, stretch.size());
    }
    write({amount(seen), ratio(count(span, true, false), seen), ratio(count(span, false, true), seen)});
    write({shared, share(span, true), ratio(shared * sightings_, seen), association, best_dice_ - association});
    write({double(has_heading), double(is_heading), amount(sightings_), amount(float(concordance_.size())) / 2});
    const auto ours = repetitions(source_, content_), theirs = repetitions(target_, stretch);
    const bool recurs = theirs.first || theirs.second;
    write({double(ours.first || ours.second), double(recurs)});
    write({double(recurs && ours.first == theirs.first), double(recurs && ours.second == theirs.second)});
}

}  // namespace mtrain
