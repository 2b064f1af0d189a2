#include "util/text_io.h"

#include <cmath>

namespace mtrain {

bool LineReader::next(std::string_view& line) {
    size_t end;
    while ((end = buffer_.find('\n', position_)) == buffer_.npos) {
        buffer_.erase(0, position_);
        position_ = 0;
        std::string more = source_.read();
        if (more.empty() && buffer_.empty()) return false;
        buffer_ += more.empty() ? "\n" : more;
    }
    line = std::string_view(buffer_).substr(position_, end - position_);
    position_ = end + 1;
    ++line_number_;
    return true;
}

void LineReader::fail(const std::string& problem) const {
    throw Error(source_.name + ", line " + std::to_string(line_number_) + ": " + problem);
}

// strtod follows the process's locale, and not every standard library has from_chars for reals.
float LineReader::number(std::string_view word) const {
    if (word == "-inf") return -99;
    const char *at = word.data(), *end = at + word.size();
    auto skip = [&](char wanted) { return at < end && *at == wanted && ++at; };
    bool negative = skip('-');
    double value = 0, divisor = 1;
    int digits = 0;
    auto at_digit = [&] { return at < end && *at >= '0' && *at <= '9'; };
    for (; at_digit(); ++digits) value = value * 10 + (*at++ - '0');
    if (skip('.')) {
        for (; at_digit(); ++digits, divisor *= 10) value = value * 10 + (*at++ - '0');
    }
    value /= divisor;
    if (skip('e') || skip('E')) {
        skip('+');
        int exponent = 0;
        auto parsed = std::from_chars(at, end, exponent);
        if (parsed.ec != std::errc()) digits = 0;
        at = parsed.ptr;
        value *= std::pow(10.0, exponent);
    }
    if (!digits || at != end || !(value < 1e30)) fail("expected a number, found '" + std::string(word) + "'");
    return float(negative ? -value : value);
}

Writer& Writer::integer(uint64_t value) {
    char text[24];
    buffer_.append(text, std::to_chars(text, text + sizeof text, value).ptr - text);
    return *this;
}

Writer& Writer::real(double value, int significant_digits) {
    // Most numbers in a table are the same few fractions, and formatting one costs more than all the rest.
    uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    Formatted& known = formatted_[scramble(bits) % formatted_.size()];
    if (known.bits == bits && known.digits == significant_digits) {
        buffer_.append(known.text, known.size);
        return *this;
    }
    auto& text = known.text;
    char* end = format_real(text, sizeof text, value, significant_digits);
    known.bits = bits, known.digits = uint8_t(significant_digits), known.size = uint8_t(end - text);
    buffer_.append(text, known.size);
    return *this;
}

void Writer::flush() {
    if (!buffer_.empty()) sink_(buffer_);
    buffer_.clear();
}

bool parse_link(std::string_view word, uint32_t& source, uint32_t& target) {
    const char* end = word.data() + word.size();
    auto first = std::from_chars(word.data(), end, source);
    if (first.ec != std::errc() || first.ptr == end || *first.ptr != '-') return false;
    auto second = std::from_chars(first.ptr + 1, end, target);
    return second.ec == std::errc() && second.ptr == end;
}

}  // namespace mtrain
