// Buffered text in and out. Python opens the files, so that compression needs no library here.
#pragma once

#include <charconv>
#include <functional>

#include "util/common.h"

namespace mtrain {

struct Source {
    std::string name;
    std::function<std::string()> read;  // the next bytes, none at the end
};
using Sink = std::function<void(std::string_view)>;

class LineReader {
public:
    explicit LineReader(const Source& source) : source_(source) {}

    // The line stays valid until the next call.
    bool next(std::string_view& line);
    // Throws, naming the file and the current line.
    [[noreturn]] void fail(const std::string& problem) const;
    float number(std::string_view word) const;

private:
    const Source& source_;
    std::string buffer_;
    size_t position_ = 0, line_number_ = 0;
};

class Writer {
public:
    explicit Writer(const Sink& sink) : sink_(sink) {}

    Writer& operator<<(std::string_view text) {
        buffer_.append(text);
        if (buffer_.size() >= (1 << 20)) flush();
        return *this;
    }
    Writer& operator<<(char character) {
        buffer_.push_back(character);
        return *this;
    }
    Writer& integer(uint64_t value);
    Writer& real(double value, int significant_digits = 6);  // as printf's %g, to at most 12 digits
    void flush();

private:
    struct Formatted {
        uint64_t bits;
        uint8_t digits, size;
        char text[22];
    };

    const Sink& sink_;
    std::string buffer_;
    std::vector<Formatted> formatted_ = std::vector<Formatted>(4096);
};

// Removes the first word from `text` and returns it; empty when none is left.
inline std::string_view take_word(std::string_view& text) {
    auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
    size_t start = 0;
    while (start < text.size() && blank(text[start])) ++start;
    size_t end = start;
    while (end < text.size() && !blank(text[end])) ++end;
    std::string_view word = text.substr(start, end - start);
    text.remove_prefix(end);
    return word;
}

// Removes everything up to and including the next "|||", and returns what preceded it.
inline std::string_view take_field(std::string_view& line) {
    size_t end = line.find("|||");
    std::string_view field = line.substr(0, end);
    line.remove_prefix(end == line.npos ? line.size() : end + 3);
    return field;
}

// Reads "3-4".
bool parse_link(std::string_view word, uint32_t& source, uint32_t& target);

}  // namespace mtrain
