#include "util/mapped_file.h"

namespace mtrain {
namespace {

constexpr uint64_t kBlockSize = uint64_t(1) << kBlockBits;

struct Footer {
    Layout layout;
    uint64_t body_size, checksum;

    uint64_t expected_checksum() const {
        return hash_bytes({reinterpret_cast<const char*>(this), sizeof *this - sizeof checksum});
    }
};

uint64_t count_blocks(uint64_t bytes) { return (bytes + kBlockSize - 1) / kBlockSize; }

}  // namespace

void MappedFileWriter::write(std::string_view bytes) {
    offset_ += bytes.size();
    while (!bytes.empty()) {
        std::string_view part = bytes.substr(0, kBlockSize - block_.size());
        block_.append(part);
        bytes.remove_prefix(part.size());
        if (block_.size() == kBlockSize) finish_block();
    }
}

uint64_t MappedFileWriter::align() {
    write(std::string((64 - offset_ % 64) % 64, '\0'));
    return offset_;
}

void MappedFileWriter::finish_block() {
    checksums_.push_back(hash_bytes(block_));
    out_ << block_;
    block_.clear();
}

void MappedFileWriter::finish(const Layout& layout) {
    Footer footer{layout, align(), 0};
    footer.checksum = footer.expected_checksum();
    if (!block_.empty()) finish_block();
    out_ << std::string_view(reinterpret_cast<const char*>(checksums_.data()), checksums_.size() * sizeof(uint64_t));
    out_ << std::string_view(reinterpret_cast<const char*>(&footer), sizeof footer);
    out_.flush();
}

MappedFile::MappedFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
    Footer footer;
    if (bytes.size() < sizeof footer) damaged();
    std::memcpy(&footer, bytes.data() + bytes.size() - sizeof footer, sizeof footer);
    uint64_t blocks = count_blocks(footer.body_size);
    if (footer.checksum != footer.expected_checksum() || footer.body_size > bytes.size() ||
        footer.body_size + blocks * sizeof(uint64_t) + sizeof footer != bytes.size()) {
        damaged();
    }
    body_ = bytes.substr(0, footer.body_size);
    layout_ = footer.layout;
    verified_.reset(new std::atomic<bool>[blocks]());
}

void MappedFile::damaged() const {
    throw Error(name_ + " is truncated or damaged; delete it, and the text model beside it is used instead");
}

std::string_view MappedFile::read(uint64_t offset, uint64_t size) const {
    if (offset > body_.size() || size > body_.size() - offset) damaged();
    for (uint64_t block = offset >> kBlockBits; block < count_blocks(offset + size); ++block) {
        if (!verified_[block].load(std::memory_order_relaxed)) verify(block);
    }
    return body_.substr(offset, size);
}

void MappedFile::check_array(uint64_t offset, uint64_t count, size_t element_size) const {
    if (offset % 64 || offset > body_.size() || count > (body_.size() - offset) / element_size) damaged();
}

void MappedFile::verify(uint64_t block) const {
    uint64_t expected;
    std::memcpy(&expected, body_.data() + body_.size() + block * sizeof expected, sizeof expected);
    if (hash_bytes(body_.substr(block * kBlockSize, kBlockSize)) != expected) damaged();
    verified_[block].store(true, std::memory_order_relaxed);
}

}  // namespace mtrain
