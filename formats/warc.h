// WARC, the container of Common Crawl's WET files: headers, and a body of the length that they
// give.
#pragma once

#include <optional>
#include <string_view>

namespace latent::formats {

// A header that the record lacks is empty.
struct WarcRecord {
  std::string_view type;
  std::string_view url;
  std::string_view id;
  std::string_view date;
  std::string_view body;
};

inline constexpr std::string_view kWarcMagic = "WARC/1.";

// Removes the first record from `bytes`. If they end inside it, only the line ends before it are
// removed. Throws a FormatError if something else stands there.
std::optional<WarcRecord> TakeWarcRecord(std::string_view& bytes);

}  // namespace latent::formats
