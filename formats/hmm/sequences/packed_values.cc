#include "formats/hmm/sequences/packed_values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>

#include "formats/format_error.h"

namespace latent::formats {
namespace {

constexpr size_t kWordBits = 32;
constexpr uint32_t kLowBits = 2;  // Of a value whose other bits are stored as runs.

// Values go into 32-bit words, and the last word is padded with zeros.
size_t PackedSize(size_t count, size_t bits) {
  return (count * bits + kWordBits - 1) / kWordBits * sizeof(uint32_t);
}

// SSE2 cannot shift each lane by its own distance, but it can mask each with its own bit.
constexpr auto kSingleBits = [] {
  std::array<uint32_t, kWordBits> bits{};
  for (size_t i = 0; i < kWordBits; ++i) bits[i] = 1U << i;
  return bits;
}();

template <size_t kBits>
void Pack(std::span<const uint32_t> values, char* bytes) {
  constexpr size_t kPerWord = kWordBits / kBits;
  constexpr uint32_t kMask = UINT32_MAX >> (kWordBits - kBits);
  const auto pack_word = [&](size_t count) {
    uint32_t word = 0;
    for (size_t i = 0; i < count; ++i) {
      word |= kBits == 1 ? -values[i] & kSingleBits[i] : (values[i] & kMask) << (i * kBits);
    }
    std::memcpy(bytes, &word, sizeof(word));
    bytes += sizeof(word);
    values = values.subspan(count);
  };
  while (values.size() >= kPerWord) pack_word(kPerWord);
  if (!values.empty()) pack_word(values.size());
}

template <size_t kBits>
void Unpack(const char* bytes, std::span<uint32_t> values) {
  constexpr size_t kPerWord = kWordBits / kBits;
  constexpr uint32_t kMask = UINT32_MAX >> (kWordBits - kBits);
  const auto unpack_word = [&](size_t count) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof(word));
    for (size_t i = 0; i < count; ++i) values[i] = (word >> (i * kBits)) & kMask;
    bytes += sizeof(word);
    values = values.subspan(count);
  };
  while (values.size() >= kPerWord) unpack_word(kPerWord);
  if (!values.empty()) unpack_word(values.size());
}

// Indexed by the logarithm of the width.
constexpr std::array kPackers = {Pack<1>, Pack<2>, Pack<4>, Pack<8>, Pack<16>, Pack<32>};
constexpr std::array kUnpackers = {Unpack<1>, Unpack<2>,  Unpack<4>,
                                   Unpack<8>, Unpack<16>, Unpack<32>};

// Each run is its length times 256, plus the high bits of its values. Stops after `most` runs.
std::vector<uint32_t> FindRuns(std::span<const uint32_t> values, size_t most) {
  constexpr size_t kStride = 32;  // The compiler vectorises a loop of this length.
  std::vector<uint32_t> runs;
  for (size_t end = 0; !values.empty() && runs.size() < most; values = values.subspan(end)) {
    const uint32_t first = values.front();
    for (end = 0; end + kStride <= values.size(); end += kStride) {
      uint32_t differences = 0;
      for (size_t i = 0; i < kStride; ++i) differences |= values[end + i] ^ first;
      if (differences >> kLowBits != 0) break;
    }
    while (end < values.size() && (values[end] ^ first) >> kLowBits == 0) ++end;
    runs.push_back(end << 8 | first >> kLowBits);
  }
  return runs;
}

void AddRuns(ByteReader& reader, std::span<uint32_t> values) {
  while (!values.empty()) {
    const auto run = reader.Field<uint32_t>("its values");
    if (run >> 8 > values.size()) throw FormatError("damaged: a run is longer than its chunk");
    for (uint32_t& value : values.first(run >> 8)) value |= (run & 0xFF) << kLowBits;
    values = values.subspan(run >> 8);
  }
}

}  // namespace

void PackValues(std::span<const uint32_t> values, std::string& bytes, bool allows_runs) {
  const uint32_t used_bits = std::accumulate(values.begin(), values.end(), 1U, std::bit_or());
  auto bits = std::bit_ceil<uint32_t>(std::bit_width(used_bits));
  const size_t words_saved = allows_runs && bits > kLowBits && bits <= 8
                                 ? values.size() * (bits - kLowBits) / kWordBits
                                 : 0;
  const std::vector<uint32_t> runs = FindRuns(values, words_saved);
  const bool has_runs = runs.size() < words_saved;
  AppendField<uint8_t>(bytes, has_runs ? 0 : bits);
  if (has_runs) bits = kLowBits;
  const size_t offset = bytes.size();
  bytes.resize(offset + PackedSize(values.size(), bits));
  kPackers[std::countr_zero(bits)](values, bytes.data() + offset);
  if (has_runs) bytes += AsBytes(std::span(runs));
}

void UnpackValues(ByteReader& reader, uint32_t count, std::vector<uint32_t>& values) {
  const auto width = reader.Field<uint8_t>("its values");
  const uint32_t bits = width == 0 ? kLowBits : width;
  if (!std::has_single_bit(bits) || bits > kWordBits) {
    throw FormatError("damaged: the values have an unknown width");
  }
  const std::string_view bytes = reader.Take(PackedSize(count, bits), 1, "its values");
  values.resize(count);
  kUnpackers[std::countr_zero(bits)](bytes.data(), values);
  if (width == 0) AddRuns(reader, values);
}

}  // namespace latent::formats
