// Fractional counts by 64-bit key, in a layout that can be written to disk and mapped again.
#pragma once

#include "util/common.h"

namespace mtrain {

struct CountSlot {
    uint32_t left, right;  // the key; both zero in an empty slot
    float count;
};

// Open addressing over a power of two of slots. It reads foreign bytes safely, whatever they hold.
class CountView {
public:
    CountView() = default;
    CountView(const CountSlot* slots, size_t size) : slots_(slots), size_(size) {
        if (size & (size - 1)) throw Error("a table of word counts is damaged");
    }

    float get(uint32_t left, uint32_t right) const {
        if (!size_) return 0;
        size_t at = home(left, right, size_);
        for (int probes = 0; probes < 4096; ++probes, at = (at + 1) & (size_ - 1)) {
            const CountSlot& slot = slots_[at];
            if (slot.left == left && slot.right == right) return slot.count > 0 ? slot.count : 0;
            if (!(slot.left | slot.right)) break;
        }
        return 0;
    }

    void prefetch(uint32_t left, uint32_t right) const {
        if (size_) prefetch_address(slots_ + home(left, right, size_));
    }

    static size_t home(uint32_t left, uint32_t right, size_t size) {
        return scramble(uint64_t(left) << 32 | right) & (size - 1);
    }

private:
    const CountSlot* slots_ = nullptr;
    size_t size_ = 0;
};

class CountTable {
public:
    CountTable() = default;
    explicit CountTable(std::vector<CountSlot> slots) : slots_(std::move(slots)) {
        used_ = std::count_if(slots_.begin(), slots_.end(), [](auto& slot) { return slot.left | slot.right; });
    }

    CountView view() const { return {slots_.data(), slots_.size()}; }
    const std::vector<CountSlot>& slots() const { return slots_; }

    void add(uint32_t left, uint32_t right, float count) {
        if (2 * (used_ + 1) > slots_.size()) rebuild(0);
        size_t at = CountView::home(left, right, slots_.size());
        while ((slots_[at].left | slots_[at].right) && (slots_[at].left != left || slots_[at].right != right))
            at = (at + 1) & (slots_.size() - 1);
        if (!(slots_[at].left | slots_[at].right)) slots_[at] = {left, right, 0}, ++used_;
        slots_[at].count += count;
    }

    // Forgets the counts that are not above `floor`, and sizes the table for the rest.
    void rebuild(float floor) {
        std::vector<CountSlot> old = std::move(slots_);
        size_t kept = std::count_if(old.begin(), old.end(), [&](auto& slot) { return slot.count > floor; });
        size_t size = 16;
        while (size < 3 * (kept + 1)) size *= 2;
        slots_.assign(size, {});
        used_ = 0;
        for (const CountSlot& slot : old)
            if (slot.count > floor) add(slot.left, slot.right, slot.count);
    }

private:
    std::vector<CountSlot> slots_;
    size_t used_ = 0;
};

}  // namespace mtrain
