#include "formats/hmm/sequences/bed_line.h"

#include <fmt/format.h>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/local_number.h"
#include "formats/text.h"

namespace latent::formats {

GenomeInterval ParseInterval(std::string_view start, std::string_view end) {
  const auto position = [](std::string_view text) {
    std::optional<int64_t> number = ParseNumber<int64_t>(text);
    if (!number && MayMarkThousands(text, '.')) {
      throw FormatError("the point in " + Quote(text) + " may mark thousands or a fraction", 1,
                        "save the positions without grouping");
    }
    // R writes 100000 as 1e+05.
    if (!number) number = ParseNumber<int64_t>(WholeNumber(text).value_or(""));
    return number.value_or(-1);
  };
  const int64_t first = position(start);
  const int64_t last = position(end);
  if (first >= 0 && last > first)
    return {static_cast<uint64_t>(first), static_cast<uint64_t>(last)};
  throw FormatError(
      fmt::format("{} and {} are not a start and a later end", Quote(start), Quote(end)), 1);
}

std::optional<BedLine> ParseBedLine(std::string_view line) {
  const std::string_view chromosome = WithoutQuotes(TakeField(line));
  if (chromosome.empty() || chromosome.starts_with('#') || chromosome == "track" ||
      chromosome == "browser")
    return std::nullopt;
  const std::string_view start = TakeField(line);
  if (start.empty())
    throw FormatError("expected a name, a start and an end, with tabs between them", 1);
  const GenomeInterval interval = ParseInterval(start, TakeField(line));
  return BedLine{chromosome, interval, Trimmed(line)};
}

std::optional<std::string_view> BedHeaderNames(std::string_view line) {
  TakeField(line);
  const bool has_start = LowerCase(WithoutQuotes(TakeField(line))).ends_with("start");
  const bool has_end = LowerCase(WithoutQuotes(TakeField(line))).ends_with("end");
  return has_start && has_end ? std::optional(Trimmed(line)) : std::nullopt;
}

}  // namespace latent::formats
