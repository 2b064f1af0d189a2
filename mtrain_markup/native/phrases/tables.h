// Memory-mapped phrase and reordering tables. Scores are natural logarithms, free of any weights.
#pragma once

#include "util/hash_index.h"

namespace mtrain {

constexpr uint64_t kEmptyPhraseKey = 0x243f6a8885a308d3ULL;

inline uint64_t extend_phrase_key(uint64_t key, std::string_view word) { return combine(key, hash_bytes(word)); }

void compile_phrase_table(const Source& text, const Sink& copy, const Resources& resources);
void compile_reordering_table(const Source& text, const Sink& copy, const Resources& resources);

class PhraseTable {
public:
    struct Target {
        std::array<float, 4> scores;
        std::string_view text;   // words and single spaces
        std::string_view links;  // a source byte and a target byte each
    };
    // Adjacent lines with one source phrase. A table that is not sorted has several such groups.
    struct GroupEntry {
        uint64_t key, offset;
        bool operator<(const GroupEntry& other) const {
            return key != other.key ? key < other.key : offset < other.offset;
        }
    };

    PhraseTable(std::string_view bytes, std::string name);
    PhraseTable(const PhraseTable&) = delete;

    size_t longest_source() const;
    bool contains(uint64_t source_key) const { return groups_.find(source_key); }
    std::vector<Target> targets(uint64_t source_key) const;

private:
    MappedFile file_;
    HashIndex<GroupEntry> groups_;
};

class ReorderingTable {
public:
    struct Entry {
        uint64_t key;
        std::array<float, 6> scores;
        bool operator<(const Entry& other) const { return key != other.key ? key < other.key : scores < other.scores; }
    };

    ReorderingTable(std::string_view bytes, std::string name) : file_(bytes, std::move(name)), entries_(file_, 0) {}
    ReorderingTable(const ReorderingTable&) = delete;

    // Zeros for a pair without an entry.
    std::array<float, 6> scores(uint64_t source_key, std::string_view target) const;

private:
    MappedFile file_;
    HashIndex<Entry> entries_;
};

}  // namespace mtrain
