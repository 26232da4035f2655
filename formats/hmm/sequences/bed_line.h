// The lines of BED and bedGraph: a chromosome, an interval on it, and further fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace latent::formats {

// Counted from 0, without its end.
struct GenomeInterval {
  uint64_t start = 0;
  uint64_t end = 0;
};

// Throws a FormatError for line 1 unless these are whole numbers, and the second is the larger.
GenomeInterval ParseInterval(std::string_view start, std::string_view end);

struct BedLine {
  std::string_view chromosome;
  GenomeInterval interval;
  std::string_view rest;
};

// Returns nothing for an empty line, a comment, or a browser's or a track's settings. Throws a
// FormatError for line 1.
std::optional<BedLine> ParseBedLine(std::string_view line);

// If the line names the columns, as "#chrom start end a b" does, the names after the third.
std::optional<std::string_view> BedHeaderNames(std::string_view line);

}  // namespace latent::formats
