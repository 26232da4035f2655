#include "tests/fuzz/harness.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace latent::fuzz {
namespace {

class DripSource final : public io::Source {
 public:
  DripSource(std::string_view bytes, size_t most) : rest_(bytes), most_(most) {}

  size_t Read(std::span<char> buffer) override {
    const size_t count = rest_.copy(buffer.data(), std::min(buffer.size(), most_));
    rest_.remove_prefix(count);
    return count;
  }

  // A pause after a CR is taken for the end of a co-process's line, so this writer makes none
  // there. In UTF-16, a NUL belongs to that character.
  bool Ready() override {
    return rest_.size() % 2 == 0 ||
           rest_.substr(0, 1).find_first_of(std::string_view("\r\n\0", 3)) == 0;
  }

 private:
  std::string_view rest_;
  size_t most_;
};

template <class T>
T FieldAt(std::string_view bytes, size_t offset) {
  return formats::ByteReader(bytes.substr(offset)).Field<T>("a field");
}

// Stores at `place` the checksum of `size` bytes from `start`.
void Seal(std::string& bytes, size_t place, size_t start, size_t size) {
  const uint32_t checksum = formats::Checksum(std::string_view(bytes).substr(start, size));
  std::memcpy(&bytes[place], &checksum, sizeof checksum);
}

}  // namespace

void Expect(bool holds, std::source_location place) {
  if (holds) return;
  fmt::print(stderr, "{}:{}: the expectation fails\n", place.file_name(), place.line());
  std::abort();
}

MemoryFile::MemoryFile(std::string_view bytes) : file_(memfd_create("input", 0), "input") {
  file_.Write(bytes);
}

std::unique_ptr<io::BufferedSource> Drip(std::string_view bytes, size_t most) {
  return std::make_unique<io::BufferedSource>(std::make_unique<DripSource>(bytes, most));
}

std::string Drain(io::Source& source, size_t at_once) {
  std::string contents;
  std::vector<char> buffer(at_once);
  while (contents.size() <= kMaxOutputBytes) {
    source.Ready();  // It may decode, which must change nothing.
    const size_t count = source.Read(buffer);
    if (count == 0) break;
    contents.append(buffer.data(), count);
  }
  return contents;
}

std::string SealedChunks(std::string_view bytes) {
  constexpr size_t kHeader = 20;  // Of the file or a frame. Its last field is its checksum.
  std::string sealed(bytes);
  for (size_t at = 0; at + kHeader <= bytes.size();) {
    const bool is_frame = bytes[at] != '\x89';
    const size_t size = is_frame ? std::min(FieldAt<uint64_t>(bytes, at + 4), bytes.size()) : 0;
    if (is_frame) Seal(sealed, at + 12, at + kHeader, size);
    Seal(sealed, at + 16, at, 16);
    at += kHeader + size;
  }
  return sealed;
}

std::string SealedContainer(std::string_view bytes) {
  constexpr size_t kEntry = 16;  // The header opens with as many bytes.
  constexpr size_t kAlignment = 64;
  std::string sealed(bytes);
  if (bytes.size() < kEntry || !bytes.starts_with("\x89LTN")) return sealed;
  const size_t table_end = kEntry * (size_t{1} + FieldAt<uint32_t>(bytes, 12));
  size_t at = table_end + sizeof(uint32_t);
  if (at > bytes.size()) return sealed;
  for (size_t entry = kEntry; entry < table_end; entry += kEntry) {
    at = std::min(at + -at % kAlignment, bytes.size());
    const size_t size = std::min(FieldAt<uint64_t>(bytes, entry + 8), bytes.size());
    Seal(sealed, entry + 4, at, size);
    at += size;
  }
  Seal(sealed, table_end, 0, table_end);
  return sealed;
}

}  // namespace latent::fuzz
