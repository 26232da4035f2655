#include "lib/hmm/files/hmm_file.h"

#include <algorithm>
#include <array>

#include "formats/hmm/hmm_json.h"
#include "formats/hmm/mahout_model.h"
#include "formats/limits.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/io/memory_limit.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

// An upper bound on what ParseHmmJson takes, except for what it reserves itself.
uint64_t BytesToParseJson(std::string_view text) {
  constexpr uint64_t kPerValue = 32;
  constexpr uint64_t kMorePerKey = 48;
  constexpr uint64_t kPerRow = 192;
  std::array<uint64_t, 256> counts{};
  uint64_t quoted = 0;
  for (const char c : text) {
    ++counts[static_cast<uint8_t>(c)];
    quoted += counts['"'] % 2;
  }
  const uint64_t names = counts['"'] / 2 - std::min(counts['"'] / 2, counts[':']);
  return text.size() + 2 * quoted + counts[','] * kPerValue + counts[':'] * kMorePerKey +
         (counts['['] + counts['{']) * kPerRow + names * formats::kBytesPerName;
}

}  // namespace

formats::HmmParameters LoadHmm(const std::string& path, std::optional<size_t> max_memory) {
  constexpr size_t kReadingBytes = 2 << 20;
  constexpr size_t kDecodingBytes = 32 << 20;  // So that the advice is seldom refused in its turn.
  // Threads for bzip2 are reserved on opening, and must leave most of the memory to the model.
  std::optional<io::MemoryLimit> limit;
  if (max_memory) limit.emplace(*max_memory / 4, 0);
  io::Input input(path);
  const bool is_mahout = formats::LooksLikeMahoutModel(input.Peek(4));
  if (!is_mahout) data::ExpectText(input);

  if (max_memory) limit.emplace(*max_memory, parallel::MeasureResidentBytes().now + kReadingBytes);
  io::Reservation memory(input.name());
  uint64_t taken = 0;
  const formats::Reserve reserve = [&](uint64_t more) {
    taken += more;
    memory.Resize(taken, "loading this model", 2 * taken + kDecodingBytes);
  };

  // The text is held twice for a moment, as its buffer grows.
  const size_t room = io::Reservation::BytesLeft() / 2;
  if (room < formats::kMaxTextFileBytes && input.Peek(room + 1).size() > room) {
    reserve(3 * input.Discard(formats::kMaxTextFileBytes));  // Parsing takes as much, so it throws.
  }
  const std::string_view bytes = input.Peek(formats::kMaxTextFileBytes + 1);
  return data::InFile(input.name(), [&] {
    formats::RequireWithinLimit(bytes.size(), "bytes", formats::kMaxTextFileBytes);
    reserve(bytes.size());
    if (is_mahout) return formats::ParseMahoutModel(bytes, reserve);
    reserve(BytesToParseJson(bytes));
    return formats::ParseHmmJson(bytes, reserve);
  });
}

}  // namespace latent::hmm
