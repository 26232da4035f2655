// What the fuzz targets share. A target may refuse its bytes with one of our errors about data; any
// other exception, a failed Expect, a sanitizer's report or a huge allocation is a finding.
#pragma once

#include <memory>
#include <optional>
#include <random>
#include <source_location>
#include <string>
#include <string_view>

#include "formats/bytes.h"
#include "formats/format_error.h"
#include "lib/data/data_error.h"
#include "lib/data/parquet/library.h"
#include "lib/io/descriptor.h"
#include "lib/io/source.h"

namespace latent::fuzz {

// The targets, each in the file of its name.
void Bzip2(std::string_view input);
void ChunkFile(std::string_view bytes);
void FastTextModel(std::string_view bytes);
void HmmModel(std::string_view bytes);
void JsonLines(std::string_view bytes);
void Matrix(std::string_view bytes);
void Receipt(std::string_view bytes);
void Records(std::string_view bytes);
void SequenceText(std::string_view bytes);
void Series(std::string_view bytes);
void Shards(std::string_view bytes);
void Streams(std::string_view bytes);
void ConfigFile(std::string_view bytes);
void Thresholds(std::string_view bytes);
void TopicModel(std::string_view bytes);
void WordLists(std::string_view bytes);

void Expect(bool holds, std::source_location place = std::source_location::current());

// Returns false if `read` refuses its data.
template <class Read>
bool Accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const formats::FormatError&) {
  } catch (const data::DataError&) {
  } catch (const io::IoError&) {
  } catch (const data::NoParquetLibrary&) {  // Arrow is not built for fuzzing.
  }
  return false;
}

// What `read` returns, or nothing if it refuses.
template <class Read>
auto Outcome(const Read& read) {
  std::optional<decltype(read())> result;
  Accepts([&] { result.emplace(read()); });
  return result;
}

inline formats::ByteSink Into(std::string& bytes) {
  return [&bytes](std::string_view more) { bytes += more; };
}

// Choices that the input decides, so that a finding can be replayed and a seed is an ordinary file.
class Dice {
 public:
  explicit Dice(std::string_view bytes) : random_(formats::Checksum(bytes)) {}
  size_t Roll(size_t sides) { return 1 + random_() % sides; }

 private:
  std::minstd_rand random_;
};

// A regular file that never reaches a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  std::string path() const { return "/proc/self/fd/" + std::to_string(file_.fd()); }

 private:
  io::Descriptor file_;
};

// Like a pipe whose writer sends at most `most` bytes at a time. `bytes` outlive it.
std::unique_ptr<io::BufferedSource> Drip(std::string_view bytes, size_t most);

// Reads to the end, or to a little past kMaxOutputBytes.
inline constexpr size_t kMaxOutputBytes = 4 << 20;
std::string Drain(io::Source& source, size_t at_once);

// Rewrites the checksums in the frames of a chunk file, or in the envelope of one of our models, so
// that a mutation reaches what lies behind them.
std::string SealedChunks(std::string_view bytes);
std::string SealedContainer(std::string_view bytes);

}  // namespace latent::fuzz
