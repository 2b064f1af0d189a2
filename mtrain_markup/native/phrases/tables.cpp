#include "phrases/tables.h"

#include <cmath>

#include "util/external_sort.h"

namespace mtrain {
namespace {

constexpr size_t kLongestSource = 3;  // in the layout, after the index
constexpr size_t kMaxWords = 255;     // a link's positions take a byte each

// A group is its size in bytes and then its targets: each this header, the text and the links.
struct TargetHeader {
    std::array<float, 4> scores;
    uint16_t text_bytes, link_bytes;
};

uint64_t phrase_key(uint64_t key, std::string_view text, size_t& words) {
    words = 0;
    for (std::string_view word; !(word = take_word(text)).empty(); ++words) key = extend_phrase_key(key, word);
    return key;
}

uint64_t pair_key(uint64_t source_key, std::string_view target) {
    size_t words;
    return phrase_key(scramble(source_key), target, words);
}

template <size_t Count>
std::array<float, Count> read_scores(std::string_view field, const LineReader& reader) {
    std::array<float, Count> scores;
    auto wrong_count = [&] { reader.fail("expected 'source ||| target ||| " + std::to_string(Count) + " scores'"); };
    for (float& score : scores) {
        std::string_view word = take_word(field);
        if (word.empty()) wrong_count();
        float probability = reader.number(word);
        if (probability < 0) reader.fail("a probability is negative");
        score = std::max(-100.0f, std::log(probability));
    }
    if (!take_word(field).empty()) wrong_count();
    return scores;
}

bool is_blank(std::string_view line) { return take_word(line).empty(); }

void append_target(std::string_view line, size_t source_words, const LineReader& reader, std::string& group) {
    const size_t header_start = group.size(), text_start = header_start + sizeof(TargetHeader);
    group.resize(text_start);
    size_t words = 0;
    for (std::string_view text = take_field(line), word; !(word = take_word(text)).empty(); ++words) {
        if (words) group += ' ';
        group += word;
    }
    const size_t links_start = group.size();
    auto scores = read_scores<4>(take_field(line), reader);
    for (std::string_view links = take_field(line), word; !(word = take_word(links)).empty();) {
        uint32_t source, target;
        if (!parse_link(word, source, target) || source >= source_words || target >= words) {
            reader.fail("'" + std::string(word) + "' does not link two words of the pair");
        }
        (group += char(source)) += char(target);
    }
    if (std::max(words, source_words) > kMaxWords || group.size() - text_start > UINT16_MAX) {
        reader.fail("the phrase is too long");
    }
    TargetHeader header{scores, uint16_t(links_start - text_start), uint16_t(group.size() - links_start)};
    std::memcpy(&group[header_start], &header, sizeof header);
}

template <class Entry>
void write_index(MappedFileWriter& file, Layout& layout, ExternalSorter<Entry>& entries) {
    HashIndexWriter<Entry> index(file, layout.data(), entries.size(), 1.25);
    entries.drain([&](const Entry& entry) { index.add(entry); });
    index.finish();
}

}  // namespace

void compile_phrase_table(const Source& text, const Sink& copy, const Resources& resources) {
    LineReader reader(text);
    MappedFileWriter file(copy);
    Layout layout{};
    ExternalSorter<PhraseTable::GroupEntry> groups(resources, "phrases");
    std::string group;
    uint64_t group_key = 0;
    auto finish_group = [&] {
        if (group.empty()) return;
        groups.add({group_key, file.offset()});
        file.write_value(uint32_t(group.size()));
        file.write(group);
        group.clear();
    };
    for (std::string_view line; reader.next(line);) {
        if (is_blank(line)) continue;
        size_t words;
        uint64_t key = phrase_key(kEmptyPhraseKey, take_field(line), words);
        if (key != group_key || group.size() > (1 << 30)) finish_group();
        group_key = key;
        append_target(line, words, reader, group);
        layout[kLongestSource] = std::max<uint64_t>(layout[kLongestSource], words);
    }
    finish_group();
    write_index(file, layout, groups);
    file.finish(layout);
}

void compile_reordering_table(const Source& text, const Sink& copy, const Resources& resources) {
    LineReader reader(text);
    ExternalSorter<ReorderingTable::Entry> entries(resources, "reordering");
    for (std::string_view line; reader.next(line);) {
        if (is_blank(line)) continue;
        size_t words;
        uint64_t source_key = phrase_key(kEmptyPhraseKey, take_field(line), words);
        uint64_t key = pair_key(source_key, take_field(line));
        entries.add({key, read_scores<6>(take_field(line), reader)});
    }
    MappedFileWriter file(copy);
    Layout layout{};
    write_index(file, layout, entries);
    file.finish(layout);
}

PhraseTable::PhraseTable(std::string_view bytes, std::string name) : file_(bytes, std::move(name)), groups_(file_, 0) {
    if (longest_source() > kMaxWords) file_.damaged();
}

size_t PhraseTable::longest_source() const { return file_.layout()[kLongestSource]; }

std::vector<PhraseTable::Target> PhraseTable::targets(uint64_t source_key) const {
    std::vector<Target> found;
    for (size_t skip = 0; const GroupEntry* entry = groups_.find(source_key, skip); ++skip) {
        std::string_view group =
            file_.read(entry->offset + sizeof(uint32_t), file_.read_value<uint32_t>(entry->offset));
        auto take = [&](size_t bytes) {
            if (bytes > group.size()) file_.damaged();
            std::string_view taken = group.substr(0, bytes);
            group.remove_prefix(bytes);
            return taken;
        };
        while (!group.empty()) {
            TargetHeader header;
            std::memcpy(&header, take(sizeof header).data(), sizeof header);
            found.push_back({header.scores, take(header.text_bytes), take(header.link_bytes)});
        }
    }
    return found;
}

std::array<float, 6> ReorderingTable::scores(uint64_t source_key, std::string_view target) const {
    const Entry* entry = entries_.find(pair_key(source_key, target));
    return entry ? entry->scores : std::array<float, 6>{};
}

}  // namespace mtrain
