#include "lib/data/incidents.h"

#include <fmt/core.h>

#include "formats/text.h"
#include "lib/data/data_error.h"

namespace latent::data {

void Incidents::Add(std::string_view message) {
  if (count_++ == 0) first_ = message;
}

void Incidents::Merge(const Incidents& later) {
  if (count_ == 0) first_ = later.first_;
  count_ += later.count_;
}

void Incidents::Report(Observer& observer, std::string_view summary) const {
  if (count_ > 0) observer.Warn(fmt::format("{} ({}: {})", first_, summary, count_));
}

void Incidents::RefuseIfAll(uint64_t records) const {
  if (count_ > 1 && count_ == records)
    throw std::runtime_error(
        fmt::format("{} (and not one of the {} records could be read)", first_, count_));
}

void WarnIfJson(const LineBlock& block, Observer& observer) {
  std::string_view text = block.text;
  if (block.opens_file && text.starts_with("{\"") && formats::TakeLine(text).ends_with('}')) {
    observer.Warn(block.file + ": looks like JSON Lines, but is read as plain text; use --field");
  }
}

Incidents FindInvalidUtf8(const LineBlock& block) {
  Incidents incidents;
  std::string_view rest = block.text;
  const auto has_nul = [](std::string_view text) {
    return text.find('\0') != std::string_view::npos;
  };
  if (formats::IsUtf8(rest) && !has_nul(rest)) return incidents;
  for (uint64_t index = 0; !rest.empty(); ++index) {
    const std::string_view line = formats::TakeLine(rest);
    if (formats::IsUtf8(line) && !has_nul(line)) continue;
    const char* cause =
        has_nul(line) ? "has NUL bytes, as binary files and UTF-16 without a byte-order mark do"
                      : "not valid UTF-8";
    incidents.Add(block.ErrorAt(index, cause).what());
  }
  return incidents;
}

}  // namespace latent::data
