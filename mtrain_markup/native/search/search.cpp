#include "search/search.h"

#include <numeric>

namespace mtrain {
namespace {

constexpr uint32_t kCorner = 1u << 31;  // marks a queued cube whose first cell does not exist yet

// Maps reals to integers of the same order, so that the queue compares one machine word.
uint32_t ordered_bits(float value) {
    uint32_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

uint64_t queue_item(float priority, uint32_t index) { return uint64_t(ordered_bits(priority)) << 32 | index; }

// Replaces the top of a max-heap. Runs the hole to the bottom without branching, then lifts the item.
void replace_top(std::vector<uint64_t>& heap, uint64_t item) {
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < heap.size(); hole = child) {
        if (child + 1 < heap.size()) child += heap[child + 1] > heap[child];
        heap[hole] = heap[child];
    }
    for (; hole && heap[(hole - 1) / 2] < item; hole = (hole - 1) / 2) heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = item;
}

void remove_top(std::vector<uint64_t>& heap) {
    uint64_t last = heap.back();
    heap.pop_back();
    if (!heap.empty()) replace_top(heap, last);
}

float reordering_score(const Hypothesis& from, const Option& option, int start, int end) {
    int turn = orientation(from, start, end);
    return from.option->next[turn] + option.previous[turn];
}

}  // namespace

Search::Search(const OptionSource& source, const OptionGrid& grid, const Constraints& constraints,
               const Settings& settings, bool keep_rivals)
    : language_(*source.model().language),
      weights_(source.weights()),
      grid_(grid),
      constraints_(constraints),
      settings_(settings),
      keep_rivals_(keep_rivals),
      fluency_(language_),
      stacks_(grid.length() + 1) {}

const Hypothesis* Search::run() {
    const History beginning{language_.begin_state(), language_.begin_state().key()};
    const Hypothesis empty{{nullptr, &no_option_, 0, 0, 0}, beginning, nullptr, 0};
    candidates_.push_back({empty, Coverage{}, grid_.future(0, grid_.length()), 0, 0});
    keep_best(stacks_[0]);
    for (int covered = 1; covered <= grid_.length(); ++covered) {
        expand(covered - 1);
        fill(stacks_[covered], covered == grid_.length());
        keep_best(stacks_[covered]);
    }
    return stacks_.back().hypotheses.empty() ? nullptr : stacks_.back().hypotheses.data();
}

float Search::hope(const Cube& cube, uint32_t hypothesis, uint32_t option_index) const {
    const Hypothesis& from = cube.hypotheses[hypothesis];
    const Option& option = cube.options[option_index];
    float outlook = cube.coverage.first_gap == grid_.length() ? 0 : cube.rest_after(option);
    return from.score + option.hope + cube.jump + reordering_score(from, option, cube.start, cube.end) + outlook;
}

// Completes the cell, and returns its rank: its score and the estimate for the rest of the sentence.
float Search::score(const Cube& cube, Cell& cell, bool last) {
    const Hypothesis& from = cube.hypotheses[cell.hypothesis];
    const Option& option = cube.options[cell.option];
    const FluencyCache::Answer& answer = fluency_.ask(from.history, option);
    float fluency = answer.score;
    if (LmState unused; last) fluency += language_.score(answer.state, language_.end_of_sentence(), unused);
    cell.scored = true;
    cell.score = from.score + (option.score + cube.jump + reordering_score(from, option, cube.start, cube.end) +
                               weights_[kLanguageModel] * fluency);
    return last ? cell.score : cell.score + cube.rest_after(option);
}

void Search::fill(Stack& stack, bool last) {
    std::vector<Cube>& cubes = stack.cubes;
    queue_.clear(), cells_.clear(), seen_.clear(), candidates_.clear(), losers_.clear();
    by_key_.assign(1024, -1);
    for (uint32_t i = 0; i < cubes.size(); ++i) queue_.push_back(queue_item(cubes[i].corner_hope, kCorner | i));
    std::make_heap(queue_.begin(), queue_.end());

    const float beam = std::log(settings_.beam_threshold);
    float threshold = -INFINITY;
    for (int pops = 0; pops < settings_.pop_limit && !queue_.empty();) {
        if (queue_[0] >> 32 < ordered_bits(threshold)) break;
        uint32_t index = uint32_t(queue_[0]);
        if (index & kCorner) {
            cells_.push_back({index - kCorner, 0, 0, false, 0});
            index = uint32_t(cells_.size() - 1);
        }
        Cell& cell = cells_[index];
        Cube& cube = cubes[cell.cube];
        if (!cell.scored) {
            replace_top(queue_, queue_item(score(cube, cell, last), index));
            continue;
        }
        remove_top(queue_);
        ++pops;
        float rank = last ? cell.score : cell.score + cube.rest_after(cube.options[cell.option]);
        if (!(last && keep_rivals_)) threshold = std::max(threshold, rank + beam);
        recombine(cube, cell, rank, last);
        const uint32_t cube_index = cell.cube, hypothesis = cell.hypothesis, option = cell.option;
        enqueue_neighbour(cube, cube_index, hypothesis + 1, option);
        enqueue_neighbour(cube, cube_index, hypothesis, option + 1);
    }
    cubes.clear();
    if (cubes.capacity()) spare_cubes_.push_back(std::move(cubes));
}

void Search::enqueue_neighbour(Cube& cube, uint32_t cube_index, uint32_t hypothesis, uint32_t option) {
    if (hypothesis == cube.hypothesis_count || option == cube.option_count) return;
    if (cube.seen < 0) {
        cube.seen = int32_t(seen_.size());
        seen_.resize(seen_.size() + size_t(cube.hypothesis_count) * cube.option_count / 64 + 1);
    }
    const size_t bit = size_t(hypothesis) * cube.option_count + option;
    uint64_t& seen = seen_[cube.seen + bit / 64];
    if (seen >> bit % 64 & 1) return;
    seen |= uint64_t(1) << bit % 64;
    queue_.push_back(queue_item(hope(cube, hypothesis, option), uint32_t(cells_.size())));
    std::push_heap(queue_.begin(), queue_.end());
    cells_.push_back({cube_index, hypothesis, option, false, 0});
}

// Of hypotheses that every continuation scores alike, only the best goes on.
void Search::recombine(const Cube& cube, const Cell& cell, float rank, bool last) {
    const Option& option = cube.options[cell.option];
    const FluencyCache::Answer& answer = fluency_.ask(cube.hypotheses[cell.hypothesis].history, option);
    uint64_t key = 0;
    if (!last) {
        // The start matters only while a swap can follow.
        int start = cube.open_orientations & 2 ? cube.start : 0;
        key = combine(combine(option.next_key, cube.coverage.window), cube.coverage.first_gap);
        key = combine(combine(key, uint64_t(start) << 32 | cube.end), answer.history_key);
    }
    auto slot_of = [&](uint64_t wanted) -> int32_t& {
        for (size_t slot = wanted >> 32;; ++slot) {
            int32_t& index = by_key_[slot & (by_key_.size() - 1)];
            if (index < 0 || candidates_[index].key == wanted) return index;
        }
    };
    if (2 * candidates_.size() >= by_key_.size()) {
        by_key_.assign(4 * by_key_.size(), -1);
        for (size_t i = 0; i < candidates_.size(); ++i) slot_of(candidates_[i].key) = int32_t(i);
    }

    Step step{&cube.hypotheses[cell.hypothesis], &option, cube.start, cube.end, cell.score};
    int32_t& index = slot_of(key);
    if (index < 0) {
        index = int32_t(candidates_.size());
        const History history{answer.state, answer.history_key};
        candidates_.push_back({{step, history, nullptr, 0}, cube.coverage, cube.future, rank, key});
        return;
    }
    Candidate& holder = candidates_[index];
    if (step.score > holder.hypothesis.score) {
        std::swap(step, static_cast<Step&>(holder.hypothesis));
        holder.rank = rank;
    }
    if (keep_rivals_) losers_.emplace_back(index, step);
}

// Moves the best candidates onto the stack, those that can share a cube side by side.
void Search::keep_best(Stack& stack) {
    survivors_.resize(candidates_.size());
    std::iota(survivors_.begin(), survivors_.end(), 0);
    auto better = [&](uint32_t a, uint32_t b) {
        return candidates_[a].rank != candidates_[b].rank ? candidates_[a].rank > candidates_[b].rank : a < b;
    };
    if (survivors_.size() > size_t(settings_.stack_size)) {
        std::nth_element(survivors_.begin(), survivors_.begin() + settings_.stack_size, survivors_.end(), better);
        survivors_.resize(settings_.stack_size);
    }
    std::sort(survivors_.begin(), survivors_.end(), [&](uint32_t a, uint32_t b) {
        const Candidate &x = candidates_[a], &y = candidates_[b];
        if (x.coverage.window != y.coverage.window) return x.coverage.window < y.coverage.window;
        if (x.coverage.first_gap != y.coverage.first_gap) return x.coverage.first_gap < y.coverage.first_gap;
        return x.hypothesis.end != y.hypothesis.end ? x.hypothesis.end < y.hypothesis.end : better(a, b);
    });

    std::stable_sort(losers_.begin(), losers_.end(), [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : a.second.score > b.second.score;
    });
    stack.rivals.reserve(losers_.size());
    for (const auto& [winner, step] : losers_) {
        Hypothesis& hypothesis = candidates_[winner].hypothesis;
        stack.rivals.push_back(step);
        if (!hypothesis.rival_count++) hypothesis.rivals = &stack.rivals.back();
    }
    stack.hypotheses.reserve(survivors_.size());
    for (uint32_t index : survivors_) stack.hypotheses.push_back(candidates_[index].hypothesis);
}

void Search::list_extensions(const Coverage& coverage, float future) {
    extensions_.clear();
    const int first_gap = coverage.first_gap, limit = settings_.distortion_limit;
    const int start_bound = std::min(grid_.length(), first_gap + std::max(limit, 1));
    for (int gap_start = first_gap, gap_end; gap_start < start_bound; gap_start = gap_end + 1) {
        gap_end = gap_start;
        if (coverage.has(gap_start)) continue;
        if (coverage.window >> (gap_start - first_gap)) {
            while (!coverage.has(gap_end)) ++gap_end;
        } else {
            gap_end = grid_.length();
        }
        const float elsewhere = future - grid_.future(gap_start, gap_end);
        for (int start = gap_start; start < std::min(gap_end, start_bound); ++start) {
            for (const OptionGrid::Span& span : grid_.starting_at(start)) {
                // After a phrase that skips words, the jump back to them must be allowed.
                if (span.end > gap_end || (start > first_gap && span.end - first_gap > limit)) break;
                if (!constraints_.allow(coverage, start, span.end, limit)) continue;
                float rest = elsewhere + grid_.future(gap_start, start) + grid_.future(span.end, gap_end);
                const Coverage after = coverage.with(start, span.end);
                extensions_.push_back({span.options->data(), after, uint32_t(span.options->size()), start, span.end,
                                       (span.end < gap_end ? 1 : 0) | (start > gap_start ? 2 : 0), rest,
                                       rest - weights_[kDistortion] * after.jumps_owed(span.end)});
            }
        }
    }
}

// Offers the stack's hypotheses to the later stacks.
void Search::expand(int covered) {
    const std::vector<Hypothesis>& hypotheses = stacks_[covered].hypotheses;
    for (size_t first = 0, after; first < hypotheses.size(); first = after) {
        const Candidate& leader = candidates_[survivors_[first]];
        auto same_coverage = [&](size_t i) { return candidates_[survivors_[i]].coverage == leader.coverage; };
        if (!first || !same_coverage(first - 1)) list_extensions(leader.coverage, leader.future);
        const int position = hypotheses[first].end;
        after = first + 1;
        while (after < hypotheses.size() && hypotheses[after].end == position && same_coverage(after)) ++after;

        for (const Extension& next : extensions_) {
            const int jump = std::abs(next.start - position);
            if (jump > settings_.distortion_limit) continue;
            std::vector<Cube>& cubes = stacks_[covered + next.end - next.start].cubes;
            if (!cubes.capacity() && !spare_cubes_.empty()) {
                cubes.swap(spare_cubes_.back());
                spare_cubes_.pop_back();
            }
            cubes.push_back({next, &hypotheses[first], uint32_t(after - first), -weights_[kDistortion] * jump, 0, -1});
            cubes.back().corner_hope = hope(cubes.back(), 0, 0);
        }
    }
}

}  // namespace mtrain
