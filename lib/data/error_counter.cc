#include "lib/data/error_counter.h"

#include <fmt/format.h>

namespace latent::data {

void ErrorCounter::Add(const DataError& error) {
  if (count_++ == 0) first_ = error;
}

void ErrorCounter::SkipOrFail(const DataError& error, OnError on_error) {
  if (on_error == OnError::kFail) throw error;
  Add(error);
}

void ErrorCounter::Merge(const ErrorCounter& later) {
  if (count_ == 0) first_ = later.first_;
  count_ += later.count_;
  good_ += later.good_;
}

void ErrorCounter::Conclude(const ErrorPolicy& policy, Observer& observer,
                            std::string_view unit) const {
  if (!first_) return;
  const std::string first = formats::WithRemedy(*first_);
  const uint64_t all = count_ + good_;
  if (static_cast<double>(count_) / all > policy.max_skipped) {
    const auto too_many = [&](std::string_view fault, std::string_view limit) {
      return fmt::format("{} ({} of {} {} are bad, over {} {:g}%)", fault, count_, all, unit, limit,
                         100 * policy.max_skipped);
    };
    throw formats::JobError(too_many(first_->what(), "the limit of"),
                            formats::Restatement{too_many(first, "--max-skipped")});
  }
  observer.Warn(fmt::format("{} ({} skipped: {})", first, unit, count_));
}

}  // namespace latent::data
