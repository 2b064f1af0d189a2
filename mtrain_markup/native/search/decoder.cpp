#include "search/decoder.h"

#include <queue>
#include <unordered_set>

#include "search/search.h"

namespace mtrain {
namespace {

constexpr size_t kPathsPerDistinct = 20;  // Moses's n-best-factor

// Lists the paths through a search graph, best first. Each is an earlier path with one rival swapped in.
class PathEnumerator {
public:
    using Path = std::vector<const Step*>;  // from the last phrase back to the first

    explicit PathEnumerator(const Hypothesis& best) : best_(best) {}

    // Null when none is left. The path stays valid until the next call.
    const Path* next(float& score) {
        if (paths_.empty()) return complete({&best_}, score = best_.score, 0);
        if (detours_.empty()) return nullptr;
        const Detour detour = detours_.top();
        detours_.pop();
        const Path& parent = paths_[detour.path];
        const Hypothesis& replaced = hypothesis_at(parent, detour.depth);
        offer(replaced, detour.parent_score, detour.path, detour.depth, detour.rival + 1);
        Path path(parent.begin(), parent.begin() + detour.depth);
        path.push_back(&replaced.rivals[detour.rival]);
        return complete(std::move(path), score = detour.score, detour.depth + 1);
    }

private:
    struct Detour {
        float score, parent_score;
        uint32_t path, depth, rival;
        bool operator<(const Detour& other) const {
            return std::tie(score, other.path, other.depth) < std::tie(other.score, path, depth);
        }
    };

    const Hypothesis& hypothesis_at(const Path& path, size_t depth) const {
        return depth ? *path[depth - 1]->previous : best_;
    }

    void offer(const Hypothesis& replaced, float score, uint32_t path, uint32_t depth, uint32_t rival) {
        if (rival == replaced.rival_count) return;
        detours_.push({score + (replaced.rivals[rival].score - replaced.score), score, path, depth, rival});
    }

    const Path* complete(Path path, float score, uint32_t first_free_depth) {
        while (path.back()->previous->previous) path.push_back(path.back()->previous);
        for (uint32_t depth = first_free_depth; depth < path.size(); ++depth) {
            offer(hypothesis_at(path, depth), score, uint32_t(paths_.size()), depth, 0);
        }
        return &paths_.emplace_back(std::move(path));
    }

    const Hypothesis& best_;
    std::vector<Path> paths_;
    std::priority_queue<Detour> detours_;
};

std::string path_text(const PathEnumerator::Path& path) {
    std::string text;
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
        if (!text.empty() && !(*step)->option->text.empty()) text += ' ';
        text += (*step)->option->text;
    }
    return text;
}

Result describe(const PathEnumerator::Path& path, const LanguageModel& language) {
    Result result;
    Features& features = result.features;
    std::vector<uint32_t> words;
    const Step* before = path.back()->previous;
    for (auto at = path.rbegin(); at != path.rend(); before = *at++) {
        const Step& step = **at;
        const Option& option = *step.option;
        const int target_start = int(words.size()), turn = orientation(*before, step.start, step.end);
        for (const Option::Word& word : option.words) words.push_back(word.number);
        result.phrases.emplace_back(step.start, step.end, target_start, int(words.size()));
        const size_t earlier_links = result.links.size();
        for (size_t i = 0; i + 1 < option.links.size(); i += 2) {
            result.links.emplace_back(step.start + uint8_t(option.links[i]),
                                      target_start + uint8_t(option.links[i + 1]));
        }
        std::sort(result.links.begin() + earlier_links, result.links.end());

        features[kReordering + turn] += option.reordering[turn];
        features[kReordering + 3 + turn] += before->option->reordering[3 + turn];
        features[kDistortion] -= std::abs(step.start - before->end);
        features[kWordPenalty] -= option.words.size();
        features[kPhrasePenalty] += 1;
        for (int i = 0; i < 4; ++i) features[kTranslation + i] += option.translation[i];
        if (option.unknown) features[kUnknownWord] -= 100;
    }
    features[kLanguageModel] = float(language.score_sentence(words));
    return result;
}

std::vector<Result> list_results(const Hypothesis& best, const LanguageModel& language, size_t count, bool distinct) {
    std::vector<Result> results;
    std::unordered_set<uint64_t> texts;
    PathEnumerator paths(best);
    float score;
    for (size_t tried = 0; results.size() < count && tried / kPathsPerDistinct < count; ++tried) {
        const PathEnumerator::Path* path = paths.next(score);
        if (!path) break;
        std::string text = path_text(*path);
        if (distinct && !texts.insert(hash_bytes(text)).second) continue;
        results.push_back(describe(*path, language));
        results.back().text = std::move(text);
        results.back().score = score;
    }
    return results;
}

void validate(const Input& input) {
    auto check = [&](int start, int end, const char* what) {
        if (start >= 0 && start < end && size_t(end) <= input.words.size()) return;
        throw Error(std::string(what) + " " + std::to_string(start) + " to " + std::to_string(end) +
                    " is empty or outside the sentence");
    };
    for (auto [start, end] : input.zones) check(start, end, "the zone");
    std::vector<std::pair<int, int>> ranges;
    for (const ForcedOption& forced : input.forced) {
        check(forced.start, forced.end, "the forced range");
        if (!(forced.probability >= 0 && std::isfinite(forced.probability))) throw Error("a probability is invalid");
        ranges.emplace_back(forced.start, forced.end);
    }
    std::sort(ranges.begin(), ranges.end());
    for (size_t i = 1; i < ranges.size() && input.forcing != Forcing::kInclusive; ++i) {
        if (ranges[i] != ranges[i - 1] && ranges[i].first < ranges[i - 1].second) throw Error("forced ranges overlap");
    }
}

}  // namespace

Decoder::Decoder(Model model, const Features& weights, const Settings& settings)
    : source_(std::move(model), weights, settings.table_limit), settings_(settings) {
    if (settings.pop_limit < 1 || settings.stack_size < 1 || settings.table_limit < 0 ||
        settings.max_phrase_length < 1 || !(settings.beam_threshold >= 0 && settings.beam_threshold <= 1)) {
        throw Error("a search setting is out of range");
    }
    for (float weight : weights) {
        if (!(std::abs(weight) < 1e9f)) throw Error("a weight is out of range");
    }
    if (settings.distortion_limit < 0 || settings.distortion_limit > kWidestJump)
        settings_.distortion_limit = kWidestJump;
}

std::vector<Result> Decoder::translate(const Input& input, size_t count, bool distinct) const {
    validate(input);
    if (input.words.empty()) return {Result{}};
    const OptionGrid grid(source_, input, settings_.max_phrase_length, settings_.distortion_limit);
    const Constraints constraints(input);
    Settings settings = settings_;
    // A narrower limit leaves fewer dead ends, and monotone order satisfies every zone and wall.
    for (;; settings.distortion_limit /= 2) {
        Search search(source_, grid, constraints, settings, count > 1);
        if (const Hypothesis* best = search.run()) {
            return list_results(*best, *source_.model().language, std::max<size_t>(count, 1), distinct);
        }
        if (!settings.distortion_limit) throw Error("the sentence has no translation");
    }
}

}  // namespace mtrain
