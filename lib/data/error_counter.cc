#include "lib/data/error_counter.h"

#include <fmt/format.h>

namespace latent::data {

void ErrorCounter::Add(const DataError& error, SkipCause cause, uint64_t records) {
  if (!first_) first_ = error;
  counts_.Skip(cause, records);
}

void ErrorCounter::SkipOrFail(const DataError& error, SkipCause cause, OnError on_error) {
  if (on_error == OnError::kFail) throw error;
  Add(error, cause);
}

void ErrorCounter::Merge(const ErrorCounter& later) {
  if (!first_) first_ = later.first_;
  counts_.Add(later.counts_);
}

void ErrorCounter::RequireFew(const ErrorPolicy& policy, std::string_view unit) const {
  if (!first_) return;
  const uint64_t all = count() + good();
  if (static_cast<double>(count()) / all > policy.max_skipped) {
    const auto too_many = [&](std::string_view fault, std::string_view limit) {
      return fmt::format("{} ({} of {} {} are bad, over {} {:g}%)", fault, count(), all, unit,
                         limit, 100 * policy.max_skipped);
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
    observer.Warn(fmt::format("{} ({} skipped: {})", formats::WithRemedy(*first_), unit, count()));
}

}  // namespace latent::data
