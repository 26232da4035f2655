// Bad records that the user asked to have skipped, counted so that one message can cover them all.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/data/data_error.h"
#include "lib/data/observer.h"
#include "lib/data/totals.h"

namespace latent::data {

// What to do with a record that cannot be read.
enum class OnError { kFail, kSkip };

struct ErrorPolicy {
  OnError on_error = OnError::kFail;
  double max_skipped = 0.1;  // The share of the records that may be skipped.

  bool skips() const { return on_error == OnError::kSkip; }
};

class ErrorCounter {
 public:
  const RecordCounts& counts() const { return counts_; }
  uint64_t count() const { return counts_.skipped(); }
  uint64_t good() const { return counts_.good; }
  const std::optional<DataError>& first() const { return first_; }

  void AddGood(uint64_t records = 1) { counts_.good += records; }
  // Only the first error is kept.
  void Add(const DataError& error, SkipCause cause, uint64_t records = 1);
  // Adds the error, or with kFail throws it.
  void SkipOrFail(const DataError& error, SkipCause cause, OnError on_error);
  void Merge(const ErrorCounter& later);

  // Throws a JobError if the bad records are too large a share of all. `unit` is a plural.
  void RequireFew(const ErrorPolicy& policy, std::string_view unit = "records") const;

  // At the end of a run or a shard, before any output is committed: RequireFew, and a warning.
  void Conclude(const ErrorPolicy& policy, Observer& observer,
                std::string_view unit = "records") const;

 private:
  RecordCounts counts_;
  std::optional<DataError> first_;
};

}  // namespace latent::data
