// The largest inputs that the tools take, whether a flag or a file gives the size. docs/limits.md
// says what each is for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace latent::formats {

// Text. Lengths are in bytes.
inline constexpr size_t kLongestLine = 1 << 30;
inline constexpr size_t kLargestTextFile = size_t{2} << 30;  // Of those that are read whole.
inline constexpr int kDeepestNesting = 256;

// fastText.
inline constexpr int32_t kMostDimensions = 65'536;
inline constexpr int32_t kMostTokens = 30'000'000;  // Words and labels: fastText's own limit.
inline constexpr int32_t kMostBuckets = 1 << 28;
inline constexpr int32_t kLongestNgram = 1024;  // In characters or in words.

// Topics.
inline constexpr uint32_t kMostTopics = 65'535;
inline constexpr uint32_t kMostTerms = 50'000'000;
inline constexpr uint32_t kMostDocuments = UINT32_MAX;
inline constexpr double kLargestWeight = 1e9;  // Keeps sums and products well inside a float.

// Sequences.
inline constexpr size_t kMostStates = 1 << 20;
inline constexpr size_t kMostTags = 4096;
inline constexpr size_t kMostSymbols = 1 << 24;
inline constexpr size_t kLongestName = 4096;        // Of a symbol, a state or a sequence.
inline constexpr size_t kLongestChunk = 256 << 10;  // In symbols. A reader unpacks it whole.

// A sparse file can declare terms or symbols that it never uses, and each takes memory. So many
// are taken on trust, and more only from a file of at least BytesToBack(count).
inline constexpr uint64_t kMostOnTrust = 1 << 20;
inline constexpr uint64_t kMostPerByte = 16;
constexpr uint64_t BytesToBack(uint64_t count) {
  return count <= kMostOnTrust ? 0 : count / kMostPerByte;
}

// A parser calls it before it takes so many more bytes because of what a file says. It may throw.
using Reserve = std::function<void(uint64_t bytes)>;
inline void ReserveNothing(uint64_t /*bytes*/) {}
inline constexpr uint64_t kBytesPerName = 112;  // The most that a short one takes in an Alphabet.

// Both throw a FormatError that names the limit. `things` is a plural, such as "topics".
void RequireWithinLimit(uint64_t count, std::string_view things, uint64_t limit);
void RequireBacked(uint64_t count, std::string_view things, uint64_t file_bytes);

}  // namespace latent::formats
