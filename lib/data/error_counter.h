// Faults that do not stop the work, counted so that one warning can cover them all.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lib/data/line_reader.h"
#include "lib/data/observer.h"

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
  uint64_t count() const { return count_; }

  uint64_t good() const { return good_; }
  const std::string& first() const { return first_; }

  void AddGood(uint64_t records = 1) { good_ += records; }
  // `message` has the form "file:line: cause". Only the first is kept.
  void Add(std::string_view message);
  // Adds the error, or with kFail throws it.
  void SkipOrFail(const DataError& error, OnError on_error);
  void Merge(const ErrorCounter& later);

  // At the end of a run or a shard, before any output is committed: throws if the bad records are
  // too large a share of all, and otherwise warns of them. `unit` is a plural.
  void Conclude(const ErrorPolicy& policy, Observer& observer,
                std::string_view unit = "records") const;

  // If there were any, warns "<first message> (<summary>: <count>)".
  void Report(Observer& observer, std::string_view summary) const;

  // Throws if these were all of the `records`, since then the request is at fault, not the data.
  // A shard sees too little to judge.
  void RefuseIfAll(uint64_t records) const;

 private:
  uint64_t count_ = 0;
  uint64_t good_ = 0;
  std::string first_;
};

// For input that is read as plain text: warns if a file opens like JSON.
void WarnIfJson(const LineBlock& block, Observer& observer);

// The lines that are not UTF-8, or hold a NUL.
ErrorCounter FindInvalidUtf8(const LineBlock& block);
inline constexpr std::string_view kInvalidUtf8Summary = "such lines, read as plain bytes";

}  // namespace latent::data
