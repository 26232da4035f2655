#include "lib/data/error_counter.h"

#include <fmt/format.h>

namespace latent::data {

void ErrorCounter::Add(std::string_view message) {
  if (count_++ == 0) first_ = message;
}

void ErrorCounter::SkipOrFail(const DataError& error, OnError on_error) {
  if (on_error == OnError::kFail) throw error;
  Add(formats::WithRemedy(error));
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

}  // namespace latent::data
