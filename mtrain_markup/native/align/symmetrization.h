// Merging the links of two directional models.
#pragma once

#include "util/common.h"

namespace mtrain {

using Links = std::vector<std::pair<uint16_t, uint16_t>>;  // source word, target word

// The heuristic of Koehn et al. (2005). Links are visited in atools's order, which decides ties.
inline Links grow_diag_final_and(const Links& forward, const Links& reverse) {
    enum : uint8_t { kForward = 1, kReverse = 2, kKept = 4 };
    Links all = forward, kept;
    all.insert(all.end(), reverse.begin(), reverse.end());
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    size_t rows = 0, columns = 0;
    for (auto [s, t] : all) rows = std::max<size_t>(rows, s + 1), columns = std::max<size_t>(columns, t + 1);
    std::vector<uint8_t> grid((rows + 2) * (columns + 2)), has_source(rows), has_target(columns);
    auto cell = [&](int s, int t) -> uint8_t& { return grid[(s + 1) * (columns + 2) + t + 1]; };
    auto keep = [&](int s, int t) { cell(s, t) |= kKept, has_source[s] = has_target[t] = true; };
    auto touches_kept = [&](int s, int t) {
        for (int down : {-1, 0, 1})
            for (int right : {-1, 0, 1})
                if (cell(s + down, t + right) & kKept) return true;
        return false;
    };
    for (auto [s, t] : forward) cell(s, t) |= kForward;
    for (auto [s, t] : reverse) cell(s, t) |= kReverse;
    for (auto [s, t] : all)
        if (cell(s, t) == (kForward | kReverse)) keep(s, t);
    for (bool grew = true; grew;) {
        grew = false;
        for (auto [s, t] : all)
            if (!(has_source[s] && has_target[t]) && touches_kept(s, t)) keep(s, t), grew = true;
    }
    for (uint8_t direction : {kForward, kReverse})
        for (auto [s, t] : all)
            if ((cell(s, t) & direction) && !has_source[s] && !has_target[t]) keep(s, t);
    for (auto [s, t] : all)
        if (cell(s, t) & kKept) kept.emplace_back(s, t);
    return kept;
}

}  // namespace mtrain
