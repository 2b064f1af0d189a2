// Errors, hashing and threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "util/portability.h"

namespace mtrain {

// Reaches Python as EngineError.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline int count_bits(uint64_t bits) { return int(std::bitset<64>(bits).count()); }

// A bijection that spreads every bit over the whole word.
inline uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93ULL;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93ULL;
    return x ^ (x >> 32);
}

// Extends a hash by one value. Model files hold these hashes: a change needs a new format version.
inline uint64_t combine(uint64_t hash, uint64_t value) {
    return ((hash ^ (hash >> 29)) + value + 1) * 0x9e3779b97f4a7c15ULL;
}

inline uint64_t hash_bytes(std::string_view bytes) {
    uint64_t hash = scramble(bytes.size() + 1);
    size_t at = 0;
    for (uint64_t chunk; at + 8 <= bytes.size(); at += 8) {
        std::memcpy(&chunk, bytes.data() + at, 8);
        hash = combine(hash ^ (hash >> 47), chunk);
    }
    uint64_t rest = 0;
    if (at < bytes.size()) std::memcpy(&rest, bytes.data() + at, bytes.size() - at);
    return scramble(scramble(hash) ^ rest);
}

// Calls job(0) to job(count - 1) on up to `threads` threads, and rethrows the first failure.
template <class Job>
void parallel_for(size_t count, int threads, Job job) {
    std::atomic<size_t> next{0};
    std::exception_ptr failure;
    std::mutex failure_lock;
    auto work = [&] {
        try {
            for (size_t index; (index = next++) < count;) job(index);
        } catch (...) {
            std::lock_guard<std::mutex> hold(failure_lock);
            if (!failure) failure = std::current_exception();
            next = count;
        }
    };
    std::vector<std::thread> others;
    for (size_t i = 1; i < std::min<size_t>(std::max(threads, 1), count); ++i) others.emplace_back(work);
    work();
    for (auto& thread : others) thread.join();
    if (failure) std::rethrow_exception(failure);
}

// What a training step may use.
struct Resources {
    std::string scratch;  // a folder for sorting on disk
    size_t memory_bytes;
    int threads;
};

}  // namespace mtrain
