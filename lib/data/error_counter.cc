#include "lib/data/error_counter.h"

#include <fmt/format.h>

namespace latent::data {

void ErrorCounter::Add(const DataError& error, uint64_t records) {
  if (count_ == 0) first_ = error;
  count_ += records;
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

void ErrorCounter::RequireFew(const ErrorPolicy& policy, std::string_view unit) const {
  if (!first_) return;
  const uint64_t all = count_ + good_;
  if (static_cast<double>(count_) / all > policy.max_skipped) {
    const auto too_many = [&](std::string_view fault, std::string_view limit) {
      return fmt::format("{} ({} of {} {} are bad, over {} {:g}%)", fault, count_, all, unit, limit,
                         100 * policy.max_skipped);
    };
    throw formats::JobError(
        too_many(first_->what(), "the limit of"),
        formats::Restatement{too_many(formats::WithRemedy(*first_), "--max-skipped")});
  }
}

void ErrorCounter::Conclude(const ErrorPolicy& policy, Observer& observer,
                            std::string_view unit) const {
  RequireFew(policy, unit);
  if (first_)
    observer.Warn(fmt::format("{} ({} skipped: {})", formats::WithRemedy(*first_), unit, count_));
}

}  // namespace latent::data
