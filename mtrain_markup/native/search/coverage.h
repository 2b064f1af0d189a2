// Which source words a hypothesis has translated, and which it may translate next.
#pragma once

#include <cstdlib>

#include "search/search_types.h"
#include "util/common.h"

namespace mtrain {

constexpr int kWidestJump = 63;

// The distortion limit keeps translated words close to the first gap, so a window of one machine
// word serves sentences of any length.
struct Coverage {
    uint64_t window = 0;  // bit i is word first_gap + i
    int first_gap = 0;

    bool has(int word) const {
        return word < first_gap || (word - first_gap < 64 && (window >> (word - first_gap) & 1));
    }

    // The range is untranslated, and either begins at the first gap or lies within the window.
    Coverage with(int start, int end) const {
        if (start > first_gap) return {window | ((uint64_t(1) << (end - start)) - 1) << (start - first_gap), first_gap};
        Coverage next{end - start < 64 ? window >> (end - start) : 0, end};
        for (; next.window & 1; next.window >>= 1) ++next.first_gap;
        return next;
    }

    // The distortion still to come after a phrase that ends here: back to the first gap, then over
    // the words that are done (Moore and Quirk, 2007).
    int jumps_owed(int end) const { return std::abs(end - first_gap) + count_bits(window); }

    bool operator==(const Coverage& other) const { return window == other.window && first_gap == other.first_gap; }
};

// Zones and walls as in Moses: they bind the order of phrases, and one phrase may straddle them.
class Constraints {
public:
    explicit Constraints(const Input& input) : zones_(input.zones) {
        for (int position : input.walls) {
            // Inside a zone, a wall orders only that zone's words.
            Wall wall{position, 0, int(input.words.size())};
            for (auto [start, end] : zones_) {
                if (position <= start || position >= end) continue;
                wall.scope_start = std::max(wall.scope_start, start);
                wall.scope_end = std::min(wall.scope_end, end);
            }
            walls_.push_back(wall);
        }
        std::sort(walls_.begin(), walls_.end(), [](const Wall& a, const Wall& b) { return a.position < b.position; });
    }

    bool allow(const Coverage& done, int start, int end, int distortion_limit) const {
        auto is_passed = [&](const Wall& wall) { return wall.position <= done.first_gap; };
        auto wall = std::partition_point(walls_.begin(), walls_.end(), is_passed);
        for (; wall != walls_.end() && wall->position < end; ++wall) {
            if (start >= wall->scope_end) continue;
            if (any(done, wall->scope_start, std::min(wall->position, start), false)) return false;
        }
        for (auto [zone_start, zone_end] : zones_) {
            if (zone_end <= done.first_gap || zone_start > std::max(end, done.first_gap + kWidestJump)) continue;
            if (end <= zone_start || start >= zone_end) {
                if (any(done, zone_start, zone_end, true) && any(done, zone_start, zone_end, false)) return false;
                continue;
            }
            // From the zone's end, the first gap must still be within reach.
            if (done.first_gap < std::min(start, zone_start) && zone_end - done.first_gap > distortion_limit) {
                return false;
            }
            if (end > zone_end && any(done, zone_start, start, false)) return false;
        }
        return true;
    }

private:
    struct Wall {
        int position, scope_start, scope_end;
    };

    static bool any(const Coverage& done, int start, int end, bool translated) {
        if (!translated) start = std::max(start, done.first_gap);
        for (int word = start; word < end; ++word) {
            if (done.has(word) == translated) return true;
        }
        return false;
    }

    std::vector<std::pair<int, int>> zones_;
    std::vector<Wall> walls_;
};

}  // namespace mtrain
