// Cutting text into shards, as lines, as sequences or as a matrix. Where the whole file can be
// read, its shards add up to it.
#include <algorithm>
#include <tuple>
#include <vector>

#include "formats/text.h"
#include "lib/data/input_part.h"
#include "lib/data/line_reader.h"
#include "lib/lda/files/matrix_reader.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/sequences.h"

namespace latent::fuzz {
namespace {

// `read` takes the number of shards.
template <class Read>
void ExpectAsWhole(const Read& read, uint32_t shards) {
  const auto whole = Outcome([&] { return read(1); });
  const auto joined = Outcome([&] { return read(shards); });
  Expect(!whole || joined == whole);
}

std::string ReadLines(const std::string& path, uint32_t shards, size_t block_bytes) {
  std::string text;
  for (uint32_t index = 0; index < shards; ++index) {
    io::Context context;
    data::LineReader reader(
        data::TextPart(path, context, data::Overlaps({&path, 1}, {index, shards})[0]), context,
        block_bytes);
    for (data::LineBlock block; reader.Next(block);) text += block.text;
  }
  return text;
}

// Sorted. If the file only seems to be in order, it is read again as lda-train-mpi would.
auto ReadEntries(const std::string& path, uint32_t shards,
                 lda::MatrixReader::Access access = lda::MatrixReader::Access::kSeekIfInOrder)
    -> std::vector<std::tuple<uint32_t, uint32_t, float>> try {
  std::vector<std::tuple<uint32_t, uint32_t, float>> all;
  data::Context context;
  for (uint32_t index = 0; index < shards; ++index) {
    lda::MatrixReader matrix(path, context);
    matrix.KeepShard({index, shards}, access);
    if (index == 0) matrix.RequireAllEntries();
    matrix.Read({.consume = [&](size_t /*slot*/, std::span<const formats::MatrixEntry> entries) {
      for (const auto [row, column, weight] : entries) all.emplace_back(row, column, weight);
    }});
  }
  std::ranges::sort(all);
  return all;
} catch (const lda::StrayEntry&) {
  return ReadEntries(path, shards, lda::MatrixReader::Access::kScan);
}

// Only a long matrix is sought, so comments go between its lines.
std::string Lengthened(std::string_view text) {
  constexpr size_t kLength = 400 << 10;
  const std::string comment(kLength / (1 + std::ranges::count(text, '\n')), '%');
  std::string longer;
  while (!text.empty()) longer.append(formats::TakeLine(text)).append("\n" + comment + "\n");
  return longer;
}

}  // namespace

void Shards(std::string_view bytes) {
  Dice dice(bytes);
  const uint32_t shards = 1 + dice.Roll(4);
  const bool is_matrix = bytes.starts_with("%%");
  const MemoryFile file(is_matrix && dice.Roll(2) == 1 ? Lengthened(bytes) : bytes);
  const std::string path = file.path();
  if (is_matrix) return ExpectAsWhole([&](uint32_t n) { return ReadEntries(path, n); }, shards);

  const size_t block_bytes = dice.Roll(64);
  ExpectAsWhole([&](uint32_t n) { return ReadLines(path, n, block_bytes); }, shards);
  const hmm::SequenceOptions options{.tokens = dice.Roll(3) == 1};
  ExpectAsWhole([&](uint32_t n) { return ReadShards(path, options, n); }, shards);
}

}  // namespace latent::fuzz
