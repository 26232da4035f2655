// The parallel bzip2 decoder and its block finder, against libbz2 reading the same stream.
#include <bzlib.h>

#include <algorithm>

#include "lib/io/bzip2/marks.h"
#include "lib/io/codec.h"
#include "lib/io/decompress.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

// The contents of the streams, with any zero bytes between them passed over.
std::optional<std::string> DecodeWithLibrary(std::string_view bytes) {
  std::string contents;
  std::string buffer(64 << 10, '\0');
  while (!bytes.empty() && contents.size() <= kMaxOutputBytes) {
    bz_stream stream{.next_in = const_cast<char*>(bytes.data()),
                     .avail_in = static_cast<unsigned>(bytes.size())};
    int status = BZ2_bzDecompressInit(&stream, 0, 0);
    while (status == BZ_OK && stream.avail_out == 0 && contents.size() <= kMaxOutputBytes) {
      stream.next_out = buffer.data();
      stream.avail_out = buffer.size();
      status = BZ2_bzDecompress(&stream);
      contents.append(buffer.data(), stream.next_out);
    }
    BZ2_bzDecompressEnd(&stream);
    if (status != BZ_STREAM_END && contents.size() <= kMaxOutputBytes) return std::nullopt;
    bytes = bytes.substr(bytes.size() - stream.avail_in);
    bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
  }
  return contents;
}

// Tries every bit.
std::optional<io::bzip2::Mark> FindMarkPlainly(std::string_view bytes, size_t from_bit) {
  uint64_t window = 0;
  for (size_t bit = from_bit; bit < 8 * bytes.size(); ++bit) {
    window = (window << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1)) & 0xFFFF'FFFF'FFFF;
    const bool ends_stream = window == 0x1772'4538'5090;
    if (bit + 1 - from_bit >= io::bzip2::kMarkBits && (ends_stream || window == 0x3141'5926'5359)) {
      return io::bzip2::Mark{bit + 1 - io::bzip2::kMarkBits, ends_stream};
    }
  }
  return std::nullopt;
}

// Gives a stream of one short block the checksums of whatever libbz2 makes of it.
std::string Sealed(std::string_view bytes) {
  std::string sealed(bytes);
  const auto end = io::bzip2::FindMark(bytes, io::bzip2::kHeaderBits + 1);
  if (!end || !end->ends_stream) return sealed;
  std::string contents(16 << 10, '\0');
  bz_stream stream{.next_in = sealed.data(),
                   .avail_in = static_cast<unsigned>(sealed.size()),
                   .next_out = contents.data(),
                   .avail_out = static_cast<unsigned>(contents.size())};
  BZ2_bzDecompressInit(&stream, 0, 0);
  BZ2_bzDecompress(&stream);
  BZ2_bzDecompressEnd(&stream);
  contents.resize(contents.size() - stream.avail_out);

  uint32_t sum = UINT32_MAX;
  for (const char byte : contents) {
    sum ^= static_cast<uint32_t>(byte) << 24;
    for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ (sum >> 31) * 0x04C11DB7;
  }
  for (const size_t mark : {io::bzip2::kHeaderBits, end->bit}) {
    size_t at = mark + io::bzip2::kMarkBits;
    for (int bit = 31; bit >= 0 && at < 8 * sealed.size(); --bit, ++at) {
      sealed[at / 8] = (sealed[at / 8] & ~(0x80 >> at % 8)) | (~sum >> bit & 1) << (7 - at % 8);
    }
  }
  return sealed;
}

}  // namespace

void Bzip2(std::string_view input) {
  // Any other input is packed, for the sake of sound blocks of every shape.
  const std::string bytes =
      input.starts_with("BZh") ? Sealed(input) : io::Compress(io::Compression::kBzip2, input);
  Dice dice(bytes);
  const size_t from_bit = dice.Roll(8 * bytes.size() + 1) - 1;
  Expect(io::bzip2::FindMark(bytes, from_bit) == FindMarkPlainly(bytes, from_bit));

  // Streams of other kinds may follow, of which libbz2 knows nothing.
  for (const char* magic : {"\x1F\x8B", "\xB5\x2F\xFD", "\x2A\x4D\x18"}) {
    if (bytes.find(magic) != bytes.npos) return;
  }
  const std::optional<std::string> expected = DecodeWithLibrary(bytes);
  if (expected && expected->size() > kMaxOutputBytes) return;

  io::Context context{.threads = 2};
  const size_t drip = dice.Roll(bytes.size()) + bytes.size() / 16;
  const auto actual =
      Outcome([&] { return Drain(*io::Decompress(Drip(bytes, drip), "input", context), 4096); });
  Expect(actual == expected);
}

}  // namespace latent::fuzz
