#include "search/options.h"

namespace mtrain {
namespace {

constexpr size_t kCachedOptions = 150000;  // about 50 MB
constexpr float kUnknownWordValue = -100, kImpossible = -1e30f;

bool better(const Option& a, const Option& b) { return a.estimate > b.estimate; }

size_t count_words(std::string_view text) { return text.empty() ? 0 : std::count(text.begin(), text.end(), ' ') + 1; }

// In constraint mode, a table phrase must cover each forced range that it touches, and contain its words.
bool honours(const Option& option, int start, int end, const std::vector<ForcedOption>& all_forced) {
    const std::string text = ' ' + option.text + ' ';
    return std::all_of(all_forced.begin(), all_forced.end(), [&](const ForcedOption& touched) {
        if (touched.end <= start || touched.start >= end) return true;
        if (touched.start < start || touched.end > end) return false;
        return std::any_of(all_forced.begin(), all_forced.end(), [&](const ForcedOption& choice) {
            return choice.start == touched.start && text.find(' ' + choice.text + ' ') != text.npos;
        });
    });
}

}  // namespace

float OptionSource::static_score(const PhraseTable::Target& target) const {
    float score = weights_[kPhrasePenalty] - weights_[kWordPenalty] * count_words(target.text);
    for (int i = 0; i < 4; ++i) score += weights_[kTranslation + i] * target.scores[i];
    return score;
}

Option OptionSource::score_words(const PhraseTable::Target& target, bool unknown) const {
    Option option{};
    option.translation = target.scores;
    option.unknown = unknown;
    option.text = target.text;
    option.words_key = hash_bytes(target.text);
    option.links = target.links;
    option.score = static_score(target) + (unknown ? weights_[kUnknownWord] * kUnknownWordValue : 0);

    // Context can raise a word's probability only while all words up to it form a known n-gram.
    float alone = 0, settled = 0;
    option.words.reserve(count_words(target.text));
    for (std::string_view text = target.text, word; !(word = take_word(text)).empty();) {
        const LmState before = option.last_state;
        uint32_t number = model_.language->number(word);
        float probability = model_.language->score(before, number, option.last_state);
        alone += probability;
        if (number == LanguageModel::kUnknown || size_t(before.length) < option.words.size() ||
            (before.length && option.last_state.length <= before.length)) {
            settled += probability;
        }
        option.words.push_back({number, -alone});
    }
    for (Option::Word& word : option.words) word.rest += alone;
    option.estimate = option.score + weights_[kLanguageModel] * alone;
    option.hope = std::max(option.estimate, option.score + weights_[kLanguageModel] * settled);
    return option;
}

void OptionSource::add_reordering(uint64_t source_key, Option& option) const {
    if (model_.reordering) option.reordering = model_.reordering->scores(source_key, option.text);
    for (int i = 0; i < 3; ++i) {
        option.previous[i] = weights_[kReordering + i] * option.reordering[i];
        option.next[i] = weights_[kReordering + 3 + i] * option.reordering[3 + i];
    }
    option.next_key = hash_bytes({reinterpret_cast<const char*>(option.next), sizeof option.next});
    for (int open = 0; open < 4; ++open) {
        option.best_next[open] =
            std::max({option.next[open & 1 ? 0 : 2], option.next[open & 2 ? 1 : 2], option.next[2]});
    }
    option.estimate += *std::max_element(option.previous, option.previous + 3) + option.best_next[3];
}

Options OptionSource::load(uint64_t source_key) const {
    std::vector<PhraseTable::Target> targets = model_.phrases->targets(source_key);
    std::vector<std::pair<float, size_t>> ranked;
    for (size_t i = 0; i < targets.size(); ++i) ranked.emplace_back(-static_score(targets[i]), i);
    std::sort(ranked.begin(), ranked.end());

    // As in Moses, the limit applies before reordering scores are added.
    Options kept;  // a heap, the worst on top
    for (auto [cost, index] : ranked) {
        bool full = table_limit_ && kept.size() == table_limit_;
        if (full && weights_[kLanguageModel] >= 0 && -cost < kept.front().estimate) break;
        Option option = score_words(targets[index], false);
        if (full) {
            if (!better(option, kept.front())) continue;
            std::pop_heap(kept.begin(), kept.end(), better);
            kept.pop_back();
        }
        kept.push_back(std::move(option));
        std::push_heap(kept.begin(), kept.end(), better);
    }
    for (Option& option : kept) add_reordering(source_key, option);
    std::stable_sort(kept.begin(), kept.end(), better);
    kept.shrink_to_fit();
    return kept;
}

std::shared_ptr<const Options> OptionSource::from_table(uint64_t source_key) const {
    if (!model_.phrases->contains(source_key)) return nullptr;
    {
        std::lock_guard<std::mutex> hold(cache_lock_);
        if (auto found = cache_.find(source_key); found != cache_.end()) return found->second;
    }
    auto options = std::make_shared<const Options>(load(source_key));
    if (options->empty()) return nullptr;
    std::lock_guard<std::mutex> hold(cache_lock_);
    if ((cached_options_ += options->size()) > kCachedOptions) cache_.clear(), cached_options_ = 0;
    cache_.emplace(source_key, options);
    return options;
}

Option OptionSource::forced(uint64_t source_key, const ForcedOption& forced) const {
    float share = std::max(-100.0f, std::log(forced.probability)) / 4;
    Option option = score_words({{share, share, share, share}, forced.text, {}}, false);
    add_reordering(source_key, option);
    return option;
}

Option OptionSource::unknown(uint64_t source_key, const std::string& word) const {
    Option option = score_words({{}, word, {"\0\0", 2}}, true);
    add_reordering(source_key, option);
    return option;
}

OptionGrid::OptionGrid(const OptionSource& source, const Input& input, int max_phrase_length, int widest_gap)
    : spans_(input.words.size()), widest_gap_(widest_gap) {
    std::vector<bool> reserved(length());
    if (input.forcing != Forcing::kInclusive) {
        for (const ForcedOption& forced : input.forced) {
            std::fill(reserved.begin() + forced.start, reserved.begin() + forced.end, true);
        }
    }
    const int longest = std::min(max_phrase_length, int(source.model().phrases->longest_source()));
    for (int start = 0; start < length(); ++start) {
        uint64_t key = kEmptyPhraseKey;
        bool touches_reserved = false;
        for (int end = start + 1; end <= std::min(length(), start + longest); ++end) {
            touches_reserved = touches_reserved || reserved[end - 1];
            if (touches_reserved && input.forcing == Forcing::kExclusive) break;
            key = extend_phrase_key(key, input.words[end - 1]);
            auto options = source.from_table(key);
            if (options && !touches_reserved) {
                spans_[start].push_back({end, options});
            } else if (options) {
                for (const Option& option : *options) {
                    if (honours(option, start, end, input.forced)) add(start, end, option);
                }
            }
        }
    }
    for (const ForcedOption& forced : input.forced) {
        uint64_t key = kEmptyPhraseKey;
        for (int at = forced.start; at < forced.end; ++at) key = extend_phrase_key(key, input.words[at]);
        add(forced.start, forced.end, source.forced(key, forced));
    }
    for (int at = 0; at < length(); ++at) {
        if (reserved[at] || (!spans_[at].empty() && spans_[at].front().end == at + 1)) continue;
        add(at, at + 1, source.unknown(extend_phrase_key(kEmptyPhraseKey, input.words[at]), input.words[at]));
    }
    estimate_future();
}

void OptionGrid::add(int start, int end, Option option) {
    std::vector<Span>& spans = spans_[start];
    auto span = std::find_if(spans.begin(), spans.end(), [&](const Span& other) { return other.end >= end; });
    if (span == spans.end() || span->end != end) span = spans.insert(span, {end, nullptr});
    Options options = span->options ? *span->options : Options();  // a copy: other sentences share the list
    options.insert(std::upper_bound(options.begin(), options.end(), option, better), std::move(option));
    span->options = std::make_shared<const Options>(std::move(options));
}

void OptionGrid::estimate_future() {
    const size_t row = widest_gap_ + 1;
    gaps_.assign((length() + 1) * row, kImpossible);
    to_end_.assign(length() + 1, kImpossible);
    to_end_[length()] = gaps_[length() * row] = 0;
    for (int start = length() - 1; start >= 0; --start) {
        gaps_[start * row] = 0;
        for (const Span& span : spans_[start]) {
            const float best = span.options->front().estimate;
            to_end_[start] = std::max(to_end_[start], best + to_end_[span.end]);
            for (int taken = span.end - start, width = taken; width <= widest_gap_; ++width) {
                float& gap = gaps_[start * row + width];
                gap = std::max(gap, best + gaps_[span.end * row + width - taken]);
            }
        }
    }
}

}  // namespace mtrain
