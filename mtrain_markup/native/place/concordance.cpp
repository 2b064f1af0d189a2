#include "place/concordance.h"

namespace mtrain {
namespace {

uint64_t hash_of(const Concordance::Pair& pair) {
    auto hash = [](const Folded& text) {
        return hash_bytes({reinterpret_cast<const char*>(text.data()), 2 * text.size()});
    };
    return combine(hash(pair[0]), hash(pair[1]));
}

}  // namespace

void TextIndex::add(const Folded& text) {
    texts_.append(text).push_back(0);
    starts_.push_back(int(texts_.size()));
}

void TextIndex::sort() {
    constexpr int KEY = 4;  // characters
    using Entry = std::pair<uint64_t, int>;
    std::vector<Entry> entries(texts_.size());
    texts_.append(DEPTH + KEY, 0);
    for (size_t i = 0; i < entries.size(); ++i) entries[i].second = int(i);
    // By a few characters at a time, so that comparing seldom leaves the cache.
    std::vector<std::array<int, 3>> pending{{0, int(entries.size()), 0}};
    while (!pending.empty()) {
        const auto [first, last, depth] = pending.back();
        pending.pop_back();
        for (int i = first; i < last; ++i)
            for (int k = 0; k < KEY; ++k)
                entries[i].first = entries[i].first << 16 | texts_[entries[i].second + depth + k];
        std::sort(entries.begin() + first, entries.begin() + last);
        for (int start = first, end = first; start < last && depth + KEY < DEPTH; start = end) {
            while (end < last && entries[end].first == entries[start].first) ++end;
            if (end - start > 1) pending.push_back({start, end, depth + KEY});
        }
    }
    suffixes_.reserve(entries.size());
    for (const Entry& entry : entries) suffixes_.push_back(entry.second);
    std::vector<Range> ranges{everything()};
    for (int depth = 0; depth < KEPT_DEPTH; ++depth) {
        std::vector<Range> narrower;
        for (Range range : ranges) {
            for (int start = range.start, end = start; start < range.end; start = end) {
                const char16_t next = texts_[suffixes_[start] + depth];
                while (end < range.end && texts_[suffixes_[end] + depth] == next) ++end;
                narrower.push_back({start, end});
                if (range.size() > FEW) first_steps_[step_key(range.start, depth, next)] = {start, end};
            }
        }
        ranges = std::move(narrower);
    }
}

Range TextIndex::narrowed(Range suffixes, int depth, char16_t next) const {
    if (depth >= DEPTH) return suffixes;
    if (depth < KEPT_DEPTH && suffixes.size() > FEW) {
        const auto found = first_steps_.find(step_key(suffixes.start, depth, next));
        return found == first_steps_.end() ? Range{0, 0} : found->second;
    }
    const int *all = suffixes_.data(), *end = all + suffixes.end;
    const int* first =
        std::partition_point(all + suffixes.start, end, [&](int at) { return texts_[at + depth] < next; });
    const int* last = std::partition_point(first, end, [&](int at) { return texts_[at + depth] == next; });
    return {int(first - all), int(last - all)};
}

Range TextIndex::find(FoldedView wanted) const {
    Range found = everything();
    for (size_t i = 0; i < wanted.size() && found.size(); ++i) found = narrowed(found, int(i), wanted[i]);
    return found;
}

int TextIndex::number_of(int suffix) const {
    return int(std::upper_bound(starts_.begin(), starts_.end(), suffixes_[suffix]) - starts_.begin()) - 1;
}

FoldedView TextIndex::text(int number) const {
    return FoldedView(texts_).substr(starts_[number], starts_[number + 1] - starts_[number] - 1);
}

Concordance::Concordance(const std::vector<Pair>& pairs) {
    for (const Pair& pair : pairs)
        if (numbers_.emplace(hash_of(pair), size()).second)
            for (int side : {0, 1}) sides[side].add(pair[side]);
    for (TextIndex& side : sides) side.sort();
}

int Concordance::number_of(const Pair& pair) const {
    auto found = numbers_.find(hash_of(pair));
    return found == numbers_.end() ? -1 : found->second;
}

float StretchCounter::count(int start, int end, bool opens, bool closes) {
    if (start < 0 || start >= end || end > int(text_.size())) return 0;
    opens &= text_[start] != ' ', closes &= text_[end - 1] != ' ';
    std::vector<Range>& ranges = ranges_[2 * start + opens];
    if (ranges.empty()) ranges.push_back(opens ? index_.find(u" ") : index_.everything());
    const int length = std::min(end - start, TextIndex::DEPTH);
    for (int known = int(ranges.size()) - 1; known < length; ++known)
        ranges.push_back(index_.narrowed(ranges.back(), known + opens, text_[start + known]));
    const Range found = closes ? index_.narrowed(ranges[length], length + opens, ' ') : ranges[length];
    const bool holds_own = is_indexed_ && (!opens || text_[start - 1] == ' ') && (!closes || text_[end] == ' ');
    return float(std::max(found.size() - holds_own, 0));
}

}  // namespace mtrain
