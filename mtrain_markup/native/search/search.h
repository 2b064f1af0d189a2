// Stack decoding with cube pruning (Huang and Chiang, 2007).
#pragma once

#include "search/coverage.h"
#include "search/fluency.h"

namespace mtrain {

struct Hypothesis;

// One more phrase after a hypothesis.
struct Step {
    const Hypothesis* previous;  // null for the empty hypothesis
    const Option* option;
    int start, end;
    float score;  // of the whole path
};

struct Hypothesis : Step {
    History history;
    // Worse steps into the same state, best first. Only kept for n-best lists.
    const Step* rivals;
    uint32_t rival_count;
};

inline int orientation(const Step& previous, int start, int end) {
    return start == previous.end ? 0 : end == previous.start ? 1 : 2;
}

class Search {
public:
    Search(const OptionSource& source, const OptionGrid& grid, const Constraints& constraints, const Settings& settings,
           bool keep_rivals);

    // The best complete hypothesis, which lives as long as this object. Null if zones or walls
    // led every survivor of pruning into a dead end.
    const Hypothesis* run();

private:
    // A range that may be translated next, and where that leaves a hypothesis.
    struct Extension {
        const Option* options;
        Coverage coverage;
        uint32_t option_count;
        int start, end;
        int open_orientations;
        float future;   // the estimate for the untranslated words
        float outlook;  // the same, with the distortion that is owed

        // What ranks a hypothesis, beside its score.
        float rest_after(const Option& option) const { return outlook + option.best_next[open_orientations]; }
    };
    // Hypotheses that share coverage and last position, times the options of one range.
    struct Cube : Extension {
        const Hypothesis* hypotheses;
        uint32_t hypothesis_count;
        float jump;  // weighted
        float corner_hope;
        int32_t seen;  // where its bits begin, once one has been taken
    };
    // Waits in the queue under an optimistic score, and meets the language model only at the top.
    struct Cell {
        uint32_t cube, hypothesis, option;
        bool scored;
        float score;
    };
    struct Candidate {
        Hypothesis hypothesis;
        Coverage coverage;
        float future, rank;
        uint64_t key;
    };
    struct Stack {
        std::vector<Cube> cubes;
        std::vector<Hypothesis> hypotheses;
        std::vector<Step> rivals;
    };

    void fill(Stack& stack, bool last);
    float hope(const Cube& cube, uint32_t hypothesis, uint32_t option) const;
    float score(const Cube& cube, Cell& cell, bool last);
    void enqueue_neighbour(Cube& cube, uint32_t cube_index, uint32_t hypothesis, uint32_t option);
    void recombine(const Cube& cube, const Cell& cell, float rank, bool last);
    void keep_best(Stack& stack);
    void expand(int covered);
    void list_extensions(const Coverage& coverage, float future);

    const LanguageModel& language_;
    const Features& weights_;
    const OptionGrid& grid_;
    const Constraints& constraints_;
    const Settings settings_;
    const bool keep_rivals_;
    const Option no_option_{};
    FluencyCache fluency_;
    std::vector<Stack> stacks_;  // by the number of words translated

    // Reused from stack to stack.
    std::vector<uint64_t> queue_;  // priority above, cell or cube below
    std::vector<Cell> cells_;
    std::vector<uint64_t> seen_;  // a bit for each cell of the cubes that were opened
    std::vector<Candidate> candidates_;
    std::vector<int32_t> by_key_;
    std::vector<std::pair<uint32_t, Step>> losers_;
    std::vector<uint32_t> survivors_;  // candidates, in the order of the stack's hypotheses
    std::vector<Extension> extensions_;
    std::vector<std::vector<Cube>> spare_cubes_;
};

}  // namespace mtrain
