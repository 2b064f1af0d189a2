// A linear-probing table whose entries lie in the order of their keys. It can therefore be written
// in one pass over sorted entries, and a lookup that fails stops at the first greater key.
// Keys are 64-bit hashes, which stand in for what was hashed.
#pragma once

#include "util/mapped_file.h"

namespace mtrain {

constexpr uint64_t kEmptyKey = UINT64_MAX;

inline uint64_t home_slot(uint64_t key, uint64_t homes) { return (key >> 32) * homes >> 32; }

// Takes three numbers of the layout: the offset, the slots that keys map to, and all slots.
template <class Entry>
class HashIndexWriter {
public:
    HashIndexWriter(MappedFileWriter& file, uint64_t* layout, size_t entries, double slots_per_entry)
        : file_(file), layout_(layout) {
        layout_[0] = file.align();
        layout_[1] = uint64_t(entries * slots_per_entry) + 1;
        layout_[2] = 0;
        if (layout_[1] > UINT32_MAX) throw Error("the model has too many entries");
    }

    void add(const Entry& entry) {
        pad_to(home_slot(entry.key, layout_[1]));
        file_.write_value(entry);
        ++layout_[2];
    }

    void finish() { pad_to(std::max(layout_[1], layout_[2] + 1)); }

private:
    void pad_to(uint64_t slot) {
        Entry empty{};
        empty.key = kEmptyKey;
        for (; layout_[2] < slot; ++layout_[2]) file_.write_value(empty);
    }

    MappedFileWriter& file_;
    uint64_t* layout_;
};

template <class Entry>
class HashIndex {
public:
    HashIndex(const MappedFile& file, size_t layout_index)
        : file_(file),
          offset_(file.layout()[layout_index]),
          homes_(file.layout()[layout_index + 1]),
          slots_(file.layout()[layout_index + 2]) {
        file.check_array(offset_, slots_, sizeof(Entry));
        if (!homes_ || homes_ > slots_ || homes_ > UINT32_MAX || at(slots_ - 1).key != kEmptyKey) file.damaged();
    }

    // The first entry with the key, or with `skip` a later one.
    const Entry* find(uint64_t key, size_t skip = 0) const {
        for (uint64_t slot = home_slot(key, homes_);; ++slot) {
            const Entry& entry = at(slot);
            if (entry.key < key) continue;
            if (entry.key != key || key == kEmptyKey) return nullptr;
            if (!skip--) return &entry;
        }
    }

    void prefetch(uint64_t key) const { file_.prefetch(offset_ + home_slot(key, homes_) * sizeof(Entry)); }

private:
    const Entry& at(uint64_t slot) const { return file_.element<Entry>(offset_, slot); }

    const MappedFile& file_;
    uint64_t offset_, homes_, slots_;
};

}  // namespace mtrain
