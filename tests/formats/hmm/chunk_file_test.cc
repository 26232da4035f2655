#include "formats/hmm/sequences/chunk_file.h"

#include <gtest/gtest.h>

#include <random>

#include "formats/format_error.h"
#include "formats/hmm/sequences/packed_values.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

using test::ThrowsWith;

constexpr size_t kHeaderSize = 20;

struct Sequence {
  SequenceName name;
  std::vector<uint32_t> values;
  bool operator==(const Sequence&) const = default;
};

const std::vector<Sequence> kSequences = {{{"a", 1}, {0, 1, 1, 0, 2}},
                                          {{"a", 2}, {}},
                                          {{"a", 1ULL << 40}, {11}},
                                          {{"b"}, {3, 3, 3, 1}},
                                          {{"b", 1}, {}}};

std::string Encode(const std::vector<Sequence>& sequences, size_t chunk_size) {
  std::string bytes;
  const Alphabet alphabet = Alphabet::Numbers(20);
  ChunkFileWriter writer([&](std::string_view more) { bytes += more; }, alphabet,
                         ChunkContent::kObserved, chunk_size);
  for (const Sequence& sequence : sequences) writer.Write({sequence.name}, sequence.values);
  writer.Finish();
  return bytes;
}

std::vector<Sequence> Decode(std::string_view bytes) {
  ChunkFileReader reader([&](std::span<char> buffer) {
    const size_t count = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(count);
    return count;
  });
  std::vector<Sequence> sequences;
  std::vector<std::string> words;
  while (const Chunk* chunk = reader.Next()) {
    words.resize(chunk->words_before);
    words.insert(words.end(), chunk->new_words.begin(), chunk->new_words.end());
    auto value = chunk->block.values.begin();
    for (const Piece& piece : chunk->block.pieces) {
      if (piece.begins) sequences.push_back({piece.name});
      for (size_t i = 0; i < piece.size; ++i) {
        sequences.back().values.push_back(std::stoi(words[*value++]));
      }
    }
  }
  return sequences;
}

uint64_t FieldAt(std::string_view bytes, size_t offset) {
  return ByteReader(bytes.substr(offset)).Field<uint64_t>("a field");
}

size_t FrameSize(std::string_view bytes, size_t offset) {
  return kHeaderSize + FieldAt(bytes, offset + 4);
}

TEST(PackedValues, RoundTripAtEveryWidth) {
  std::mt19937 random(1);
  for (int bits = 1; bits <= 32; ++bits) {
    for (const size_t count : {0, 1, 31, 32, 67}) {
      std::vector<uint32_t> values(count);
      for (uint32_t& value : values) value = random() >> (32 - bits);
      std::string bytes;
      PackValues(values, bytes);
      ByteReader reader(bytes);
      std::vector<uint32_t> unpacked;
      UnpackValues(reader, count, unpacked);
      EXPECT_EQ(unpacked, values);
      EXPECT_EQ(reader.remaining(), 0);
    }
  }
}

TEST(PackedValues, StoreHighBitsAsRunsOnlyWhereThatIsShorter) {
  std::mt19937 random(1);
  for (const size_t longest_run : {1, 40, 4000}) {
    std::vector<uint32_t> values;
    while (values.size() < 20'000) {
      const uint32_t high = random() % 3 << 2;
      for (size_t left = 1 + random() % longest_run; left > 0; --left)
        values.push_back(high | random() % 4);
    }
    std::string bytes;
    PackValues(values, bytes, /*allows_runs=*/true);
    EXPECT_LE(bytes.size(), values.size() / (longest_run == 4000 ? 4 : 2) + 100);
    ByteReader reader(bytes);
    std::vector<uint32_t> unpacked;
    UnpackValues(reader, values.size(), unpacked);
    EXPECT_EQ(unpacked, values);
    EXPECT_EQ(reader.remaining(), 0);
  }
}

TEST(ChunkFile, RoundTripsAtEveryChunkSize) {
  for (size_t chunk_size = 1; chunk_size <= 11; ++chunk_size) {
    EXPECT_EQ(Decode(Encode(kSequences, chunk_size)), kSequences);
  }
  EXPECT_TRUE(Decode(Encode({}, 1)).empty());
}

TEST(ChunkFile, SpendsAByteOnAShortSequence) {
  std::vector<Sequence> sequences;
  for (uint64_t line = 1; line <= 10'000; ++line) sequences.push_back({{"f", line}, {0, 1, 2, 3}});
  const std::string bytes = Encode(sequences, kDefaultChunkSize);
  EXPECT_LT(bytes.size(), 2 * sequences.size() + 300);
  EXPECT_EQ(Decode(bytes), sequences);
}

TEST(ChunkFile, IndexLeadsFromTheEndToChunks) {
  const std::vector<uint32_t> values(100'000, 19);
  const std::string bytes = Encode({{{"a"}, values}, {{"b"}, values}}, 70'000);
  const size_t index = FieldAt(bytes, bytes.size() - 8) + kHeaderSize;
  EXPECT_EQ(FieldAt(bytes, index), 2);
  EXPECT_EQ(FieldAt(bytes, index + 8), 200'000);
  ASSERT_EQ(FieldAt(bytes, index + 16), 3);

  const size_t last_entry = index + 3 * 24;
  EXPECT_EQ(FieldAt(bytes, last_entry + 8), 2);
  EXPECT_EQ(FieldAt(bytes, last_entry + 16), 140'000);
  const size_t frame = FieldAt(bytes, last_entry);
  Chunk chunk;
  DecodeChunk(bytes.substr(frame, FrameSize(bytes, frame)).substr(kHeaderSize), chunk);
  EXPECT_EQ(chunk.block.pieces, std::vector{(Piece{{"b"}, 60'000, false, true})});
}

TEST(ChunkFile, NoticesEveryChangedByte) {
  const std::string bytes = Encode(kSequences, 4);
  for (size_t i = 1; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 4;
    EXPECT_THROW(Decode(changed), FormatError) << i;
  }
  EXPECT_THAT([&] { Decode(bytes + "\n"); }, ThrowsWith("not another chunk file"));
}

TEST(ChunkFile, ReadsJoinedFilesAsOne) {
  const std::string first = Encode({kSequences[0], kSequences[1]}, 2);
  const std::string second = Encode({kSequences.begin() + 2, kSequences.end()}, 3);
  EXPECT_EQ(Decode(first + Encode({}, 1) + second + Encode({}, 1)), kSequences);
  for (size_t size = 1; size < second.size(); ++size) {
    EXPECT_THAT([&] { Decode(first + second.substr(0, size)); }, ThrowsWith("truncated")) << size;
  }
}

TEST(ChunkFile, NoticesEveryMissingChunk) {
  const std::string bytes = Encode(kSequences, 1);
  for (size_t at = kHeaderSize; bytes.substr(at, 4) == "CHNK"; at += FrameSize(bytes, at)) {
    EXPECT_THAT([&] { Decode(std::string(bytes).erase(at, FrameSize(bytes, at))); },
                ThrowsWith("damaged"));
  }
}

TEST(ChunkFile, RefusesANewerVersion) {
  std::string header = Encode({}, 1).substr(0, kHeaderSize - 4);
  header[8] = 3;
  AppendField(header, Checksum(header));
  EXPECT_THAT([&] { Decode(header); }, ThrowsWith("version 3 needs a newer Latent"));
}

}  // namespace
}  // namespace latent::formats
