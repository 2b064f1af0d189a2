// Every difference between compilers and operating systems. All other files are standard C++17.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <string>

#ifdef _WIN32
#include <filesystem>
#endif
#if defined(_MSC_VER) && defined(_M_X64)
#include <xmmintrin.h>
#endif

// A second copy of a function for processors with AVX2. Each sum keeps its order, so both give the same result.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
#define WIDE_REGISTERS __attribute__((target_clones("avx2", "default")))
#define ALWAYS_INLINE __attribute__((always_inline))
#define KEEP_LOOP _Pragma("GCC unroll 1")  // unrolled, it would no longer be seen as one vector operation
#else
#define WIDE_REGISTERS
#define ALWAYS_INLINE
#define KEEP_LOOP
#endif

namespace mtrain {

// Starts loading an address into the processor's cache.
inline void prefetch_address([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#elif defined(_MSC_VER) && defined(_M_X64)
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

// As printf's %g, but with a point in every locale. Returns the end of the text.
inline char* format_real(char* text, size_t capacity, double value, int significant_digits) {
#ifdef __cpp_lib_to_chars
    return std::to_chars(text, text + capacity, value, std::chars_format::general, significant_digits).ptr;
#else
    char* end = text + std::snprintf(text, capacity, "%.*g", significant_digits, value);
    std::replace(text, end, ',', '.');
    return end;
#endif
}

// Paths come from Python's os.fsencode. On Windows that is UTF-8, which the narrow file functions
// would read in the legacy code page. Older macOS has no <filesystem>, and needs none.
#ifdef _WIN32
inline std::filesystem::path system_path(const std::string& path) { return std::filesystem::u8path(path); }

inline void remove_file(const std::string& path) {
    std::error_code ignored;
    std::filesystem::remove(system_path(path), ignored);
}
#else
inline std::string system_path(const std::string& path) { return path; }

inline void remove_file(const std::string& path) { std::remove(path.c_str()); }
#endif

}  // namespace mtrain
