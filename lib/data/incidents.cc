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

Incidents FindInvalidUtf8(const LineBlock& block) {
  Incidents incidents;
  std::string_view rest = block.text;
  if (formats::IsUtf8(rest)) return incidents;
  for (uint64_t line = block.first_line; !rest.empty(); ++line) {
    if (formats::IsUtf8(formats::TakeLine(rest))) continue;
    incidents.Add(DataError(block.file, line, "not valid UTF-8").what());
  }
  return incidents;
}

}  // namespace latent::data
