// The largest inputs that the tools take, whether a flag or a file gives the size. docs/limits.md
// says what each is for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace latent::formats {

// Text. Lengths are in bytes.
inline constexpr size_t kMaxLineBytes = 1 << 30;
inline constexpr size_t kMaxTextFileBytes = size_t{2} << 30;  // Of those that are read whole.
inline constexpr int kMaxNesting = 256;

// fastText.
inline constexpr int32_t kMaxDimensions = 65'536;
inline constexpr int32_t kMaxTokens = 30'000'000;  // Words and labels: fastText's own limit.
inline constexpr int32_t kMaxBuckets = 1 << 28;
inline constexpr int32_t kMaxNgramLength = 1024;  // In characters or in words.

// Topics.
inline constexpr uint32_t kMaxTopics = 65'535;
inline constexpr uint32_t kMaxTerms = 50'000'000;
inline constexpr uint32_t kMaxDocuments = UINT32_MAX;
inline constexpr double kMaxWeight = 1e9;  // Keeps sums and products well inside a float.

// Sequences.
inline constexpr size_t kMaxStates = 1 << 20;
inline constexpr size_t kMaxTags = 4096;
inline constexpr size_t kMaxColumns = 4096;
inline constexpr size_t kMaxSymbols = 1 << 24;
inline constexpr size_t kMaxNameBytes = 4096;       // Of a symbol, a state or a sequence.
inline constexpr size_t kMaxChunkSize = 256 << 10;  // In symbols. A reader unpacks it whole.

// A sparse file can declare terms or symbols that it never uses, and each takes memory. So many
// are taken on trust, and more only from a file of at least BytesToBack(count).
inline constexpr uint64_t kMaxOnTrust = 1 << 20;
inline constexpr uint64_t kMaxPerByte = 16;
constexpr uint64_t BytesToBack(uint64_t count) {
  return count <= kMaxOnTrust ? 0 : count / kMaxPerByte;
}

// Both throw a FormatError that names the limit. `things` is a plural, such as "topics".
void RequireWithinLimit(uint64_t count, std::string_view things, uint64_t limit);
void RequireBacked(uint64_t count, std::string_view things, uint64_t file_bytes);

}  // namespace latent::formats
