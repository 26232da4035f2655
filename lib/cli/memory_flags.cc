#include "lib/cli/memory_flags.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "formats/text.h"
#include "lib/io/spool.h"

namespace latent::cli {
namespace {

// Reads 64M, 1.5GB or 256MiB. A bare number is in megabytes, unless it might as well be bytes.
size_t ParseMemorySize(std::string_view text) {
  constexpr std::string_view kUnits = "BKMGT";
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const double number = formats::ParseNumber<double>(text.substr(0, digits)).value_or(0);
  std::string unit(formats::Trimmed(text.substr(digits)));
  for (char& c : unit) c = std::toupper(static_cast<uint8_t>(c));
  if (unit.empty() && number >= 100'000) throw UsageError("give a unit, as in 256M or 268435456B");
  if (unit.empty()) unit = "M";

  const size_t power = kUnits.find(unit[0]);
  const bool is_unit =
      power != kUnits.npos && (unit.size() == 1 || unit.substr(1) == "B" || unit.substr(1) == "IB");
  const double bytes = is_unit ? std::ldexp(number, 10 * static_cast<int>(power)) : 0;
  if (bytes < 1 || bytes > 0x1p60) {
    throw UsageError("expected a size such as 64M or 2G, not " + formats::Quote(text));
  }
  return bytes;
}

}  // namespace

void DeclareMaxMemory(Command& command, const std::string& shown_default) {
  const auto assign = [&memory = command.context().memory](const std::string& text) {
    memory.max_bytes = ParseMemorySize(text);
  };
  command.Custom("--max-memory", "SIZE", assign, "The peak resident size, such as 64M or 2G")
      .ShowDefault(shown_default);
}

void DeclareTempDir(Command& command) {
  command
      .Path("--temp-dir", "DIR", command.context().temp_dir,
            "Where what does not fit in memory waits")
      .ShowDefault("$TMPDIR, or /tmp");
}

void PrepareTempDir(Command& command) {
  const std::string& temp_dir = command.context().temp_dir;
  if (temp_dir.empty()) return;
  std::error_code ignored;  // The trial below says what is wrong.
  if (command.Given("--intermediate")) std::filesystem::create_directories(temp_dir, ignored);
  io::Spool(0, temp_dir).Append("trial");
}

}  // namespace latent::cli
