#include "lib/data/error_counter.h"

#include <fmt/format.h>

#include "formats/json_record.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/data_error.h"

namespace latent::data {

void ErrorCounter::Add(std::string_view message) {
  if (count_++ == 0) first_ = message;
}

void ErrorCounter::SkipOrFail(const DataError& error, OnError on_error) {
  if (on_error == OnError::kFail) throw error;
  Add(error.what());
}

void ErrorCounter::Merge(const ErrorCounter& later) {
  if (count_ == 0) first_ = later.first_;
  count_ += later.count_;
  good_ += later.good_;
}

void ErrorCounter::Conclude(const ErrorPolicy& policy, Observer& observer,
                            std::string_view unit) const {
  if (count_ == 0) return;
  const uint64_t all = count_ + good_;
  if (static_cast<double>(count_) / all > policy.max_skipped) {
    throw std::runtime_error(fmt::format("{} ({} of {} {} are bad, over --max-skipped {:g}%)",
                                         first_, count_, all, unit, 100 * policy.max_skipped));
  }
  observer.Warn(fmt::format("{} ({} skipped: {})", first_, unit, count_));
}

void ErrorCounter::Report(Observer& observer, std::string_view summary) const {
  if (count_ > 0) observer.Warn(fmt::format("{} ({}: {})", first_, summary, count_));
}

void ErrorCounter::RefuseIfAll(uint64_t records) const {
  if (count_ > 1 && count_ == records)
    throw std::runtime_error(
        fmt::format("{} (and not one of the {} records could be read)", first_, count_));
}

void WarnIfJson(const LineBlock& block, Observer& observer) {
  if (block.opens_file && formats::OpensLikeJson(block.text)) {
    observer.Warn(block.file + ": looks like JSON Lines, but is read as plain text; use --field");
  }
}

ErrorCounter FindInvalidUtf8(const LineBlock& block) {
  ErrorCounter incidents;
  std::string_view rest = block.text;
  if (!formats::FindTextFault(rest)) return incidents;
  for (uint64_t index = 0; !rest.empty(); ++index) {
    if (const auto fault = formats::FindTextFault(formats::TakeLine(rest)))
      incidents.Add(block.ErrorAt(index, *fault).what());
  }
  return incidents;
}

}  // namespace latent::data
