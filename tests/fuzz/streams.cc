// Chains of gzip, bzip2 and zstd streams, and the text encodings. Both must give the same result
// however the bytes arrive.
#include <array>

#include "lib/io/codec.h"
#include "lib/io/decompress.h"
#include "lib/io/encoding.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

std::string Unpack(std::string_view bytes, size_t step, io::Context& context) {
  std::unique_ptr<io::BufferedSource> source = Drip(bytes, step);
  if (!io::DetectCompression(*source)) return Drain(*source, step);
  return Drain(*io::Decompress(std::move(source), "input", context), step)
      .substr(0, kMaxOutputBytes);
}

// Packs pieces of the bytes in turn, with padding here and there.
std::string Chain(std::string_view bytes, Dice& dice) {
  std::string chain;
  do {
    const std::string_view piece = bytes.substr(0, dice.Roll(2 * bytes.size() + 2) - 1);
    chain += io::Compress(static_cast<io::Compression>(dice.Roll(3) - 1), piece);
    chain.append(dice.Roll(3) - 1, '\0');
    bytes.remove_prefix(piece.size());
  } while (!bytes.empty());
  return chain;
}

}  // namespace

void Streams(std::string_view bytes) {
  constexpr size_t kWhole = 64 << 10;
  Dice dice(bytes);
  const size_t step = dice.Roll(8) + bytes.size() / 32;

  io::Context context{.threads = static_cast<int>(dice.Roll(2))};
  Expect(Outcome([&] { return Unpack(bytes, step, context); }) ==
         Outcome([&] { return Unpack(bytes, kWhole, context); }));
  if (dice.Roll(16) == 1) Expect(Unpack(Chain(bytes, dice), step, context) == bytes);

  constexpr std::array kEncodings = {"", "", "WINDOWS-1252", "SHIFT_JIS", "UTF-16LE"};
  const char* encoding = kEncodings[dice.Roll(kEncodings.size()) - 1];
  const auto decode = [&](size_t most) {
    return Outcome(
        [&] { return Drain(*io::DecodeText(Drip(bytes, most), "input", encoding), most); });
  };
  Expect(decode(step) == decode(kWhole));
}

}  // namespace latent::fuzz
