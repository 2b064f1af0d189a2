// From links between the tokens of each tokenization to links between fragments.
#pragma once

#include "place/fragments.h"

namespace mtrain {

// For each fragment, the token that it is a part of.
inline std::vector<int> owners_of(const std::vector<Range>& fragments, const std::vector<Range>& tokens) {
    if (tokens.empty() && !fragments.empty()) throw Error("a fragment belongs to no token");
    std::vector<int> owners;
    size_t token = 0;
    for (Range fragment : fragments) {
        while (token + 1 < tokens.size() && tokens[token + 1].start <= fragment.start) ++token;
        owners.push_back(int(token));
    }
    return owners;
}

// Appends both directions of one tokenization's `posteriors`. A token's probability is shared among its fragments.
inline void spread(const std::vector<float>& posteriors, std::pair<size_t, size_t> shape, const std::vector<int>& rows,
                   const std::vector<int>& columns, std::vector<float>& probabilities) {
    std::vector<float> row_parts(shape.first), column_parts(shape.second);
    for (int row : rows) ++row_parts.at(row);
    for (int column : columns) ++column_parts.at(column);
    for (size_t direction : {0, 1})
        for (int row : rows)
            for (int column : columns)
                probabilities.push_back(posteriors[(direction * shape.first + row) * shape.second + column] /
                                        (direction ? column_parts[column] : row_parts[row]));
}

// Those that both tokenizations find likely in some direction, and one of them does not rule out in the other.
inline std::vector<std::pair<int, int>> likely_links(const float* probabilities, size_t rows, size_t columns,
                                                     float least) {
    std::vector<std::pair<int, int>> links;
    const size_t cells = rows * columns;
    for (size_t cell = 0; cell < cells; ++cell) {
        const auto [low, high] = std::minmax(probabilities[cell], probabilities[cells + cell]);
        const auto [other_low, other_high] =
            std::minmax(probabilities[2 * cells + cell], probabilities[3 * cells + cell]);
        const float in_either = (high + other_high) / 2;
        if (in_either > least && in_either * std::pow(std::max(low, other_low), 0.25f) > least)
            links.emplace_back(int(cell / columns), int(cell % columns));
    }
    return links;
}

}  // namespace mtrain
