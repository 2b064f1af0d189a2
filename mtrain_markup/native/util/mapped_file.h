// The container of the memory-mapped models: a body, a checksum for each block of it, and a footer.
// A block is verified when it is first read, so opening takes the same time whatever the size.
#pragma once

#include <array>
#include <memory>

#include "util/text_io.h"

namespace mtrain {

constexpr int kBlockBits = 14;
using Layout = std::array<uint64_t, 12>;  // where a model says what lies where in the body

class MappedFileWriter {
public:
    explicit MappedFileWriter(const Sink& sink) : out_(sink) {}

    void write(std::string_view bytes);
    template <class Plain>
    void write_value(const Plain& value) {
        write({reinterpret_cast<const char*>(&value), sizeof value});
    }
    // Pads to a cache line, and returns the offset.
    uint64_t align();
    uint64_t offset() const { return offset_; }
    void finish(const Layout& layout);

private:
    void finish_block();

    Writer out_;
    std::string block_;
    std::vector<uint64_t> checksums_;
    uint64_t offset_ = 0;
};

class MappedFile {
public:
    // The bytes must outlive this object.
    MappedFile(std::string_view bytes, std::string name);

    const Layout& layout() const { return layout_; }
    [[noreturn]] void damaged() const;

    // Any bytes, checked against the file's bounds and checksums.
    std::string_view read(uint64_t offset, uint64_t size) const;
    template <class Plain>
    Plain read_value(uint64_t offset) const {
        Plain value;
        std::memcpy(&value, read(offset, sizeof value).data(), sizeof value);
        return value;
    }

    // The fast path: check an array's bounds once, then only its checksums on each access.
    void check_array(uint64_t offset, uint64_t count, size_t element_size) const;
    template <class Plain>
    const Plain& element(uint64_t array_offset, uint64_t index) const {
        static_assert(64 % sizeof(Plain) == 0, "an element must not straddle two blocks");
        uint64_t offset = array_offset + index * sizeof(Plain);
        if (!verified_[offset >> kBlockBits].load(std::memory_order_relaxed)) verify(offset >> kBlockBits);
        return *reinterpret_cast<const Plain*>(body_.data() + offset);
    }
    void prefetch(uint64_t offset) const { prefetch_address(body_.data() + offset); }

private:
    void verify(uint64_t block) const;

    std::string name_;
    std::string_view body_;
    Layout layout_;
    std::unique_ptr<std::atomic<bool>[]> verified_;
};

}  // namespace mtrain
