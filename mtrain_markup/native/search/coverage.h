// Which source words a hypothesis has translated, and which it may translate next.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <cstdlib>

#include "search/search_types.h"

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
    int jumps_owed(int end) const { return std::abs(end - first_gap) + int(std::bitset<64>(window).count()); }

    bool operator==(const Coverage& other) const { return window == other.window && first_gap == other.first_gap; }
};

// Zones and walls as in Moses: they bind the order of phrases, and one phrase may straddle them.
class Constraints {
public:
    explicit Constraints(const Input& input) : zones_(input.zones) {
        for (int position : input.walls) {
            // Inside a zone, a wall orders only that zone's words.
            int scope_start = 0;
            for (auto [start, end] : zones_) {
                if (start < position && position < end) scope_start = std::max(scope_start, start);
            }
            walls_.push_back({position, scope_start});
        }
    }

    bool allow(const Coverage& done, int start, int end, int distortion_limit) const {
        for (const Wall& wall : walls_) {
            if (wall.position <= done.first_gap || wall.position >= end) continue;
            if (any(done, wall.scope_start, std::min(wall.position, start), false)) return false;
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
        int position, scope_start;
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
