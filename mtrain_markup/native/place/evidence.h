// What is known about one pair, and what that says about one of its elements.
#pragma once

#include "place/concordance.h"

namespace mtrain {

// Rows of numbers. Those outside read as zero.
class Matrix {
public:
    Matrix(int rows = 0, int columns = 0) : rows_(rows), columns_(columns), values_(size_t(rows + 1) * columns) {}

    float* operator[](int row) { return &values_[size_t(row) * columns_]; }
    const float* operator[](int row) const {
        return &values_[size_t(0 <= row && row < rows_ ? row : rows_) * columns_];
    }

private:
    int rows_, columns_;
    std::vector<float> values_;
};

// For each tokenization: the links in each direction, and their geometric mean.
constexpr int MODELS = 6;
constexpr int ENCODER_SCORES = 4;

// A text folded, and for each of its characters and its end, the place in that.
struct FoldedText {
    Folded text;
    std::vector<int> places;
};

// Neither side is empty. The matrices have a row for each source fragment, and a column for each target fragment.
struct PairEvidence {
    // `probabilities`, `affinity_values` and `encoder_scores` are as in placement/evidence.py.
    PairEvidence(Fragments source_side, Fragments target_side, std::array<FoldedText, 2> folded,
                 const float* probabilities, const float* affinity_values, const float* encoder_scores)
        : source(std::move(source_side)),
          target(std::move(target_side)),
          folded(std::move(folded)),
          mean(source.size, target.size) {
        const size_t cells = size_t(source.size) * target.size;
        for (Matrix& sums : mass) sums = Matrix(source.size + 1, target.size);
        for (int i = 0; i < source.size; ++i) {
            for (int tokenization : {0, 1}) {
                const float* from = probabilities + 2 * tokenization * cells + size_t(i) * target.size;
                Matrix* sums = &mass[3 * tokenization];
                for (int j = 0; j < target.size; ++j) {
                    sums[0][i + 1][j] = sums[0][i][j] + from[j];
                    sums[1][i + 1][j] = sums[1][i][j] + from[cells + j];
                    sums[2][i + 1][j] = sums[2][i][j] + std::sqrt(from[j] * from[cells + j]);
                    mean[i][j] += (from[j] + from[cells + j]) / 4;
                }
            }
        }
        for (int tokenization = 0; affinity_values && tokenization < 2; ++tokenization)
            std::copy_n(affinity_values + tokenization * cells, cells,
                        affinities.emplace_back(source.size, target.size)[0]);
        for (int score = 0; encoder_scores && score < ENCODER_SCORES; ++score)
            std::copy_n(encoder_scores + score * cells, cells, encoder.emplace_back(source.size, target.size)[0]);
    }

    const Fragments source, target;
    const std::array<FoldedText, 2> folded;
    Matrix mean;
    std::array<Matrix, MODELS> mass;  // running sums over the source, which give any range's mass at once
    std::vector<Matrix> affinities;   // empty beside a model
    std::vector<Matrix> encoder;      // empty without one
};

// To a point, everything before it is its content, and its place is that span's end.
struct Element {
    Range content;
    bool is_point;
    uint64_t label;
    std::array<float, 5> setting;
    std::vector<Range> copies;  // of its content, in the target

    // The fragments before and after each edge. A point has one edge, so it looks further out as well.
    std::array<int, 4> around(Range span) const {
        if (is_point) return {span.end - 2, span.end + 1, span.end - 1, span.end};
        return {span.start - 1, span.start, span.end - 1, span.end};
    }
};

// Writes a row of features.
struct RowWriter {
    float* next;

    void operator()(std::initializer_list<double> values) {
        for (double value : values) *next++ = float(value);
    }
    void operator()(const float* values, size_t count) { next = std::copy_n(values, count, next); }
};

}  // namespace mtrain
