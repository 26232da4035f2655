// The flag that would mend an error, kept apart from its cause. what() is the cause alone, which
// suits any caller, and the tools print the remedy after it.
#pragma once

#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "formats/failure.h"

namespace latent::formats {

// What the tools print in place of "cause; remedy", where a flag belongs inside the sentence.
struct Restatement {
  std::string message;
};

// The second base of an error that may have a remedy.
class Remedy {
 public:
  explicit Remedy(std::string remedy) : remedy_(std::make_shared<std::string>(std::move(remedy))) {}
  explicit Remedy(Restatement whole) : Remedy(std::move(whole.message)) { restates_cause_ = true; }

  const std::string& remedy() const { return *remedy_; }
  bool restates_cause() const { return restates_cause_; }

 private:
  std::shared_ptr<const std::string> remedy_;  // Copying an exception must not throw.
  bool restates_cause_ = false;
};

// Options that do not suit each other or the data. The tools exit with 2.
class OptionError : public std::invalid_argument, public Remedy {
 public:
  explicit OptionError(const std::string& cause, std::string remedy = "")
      : std::invalid_argument(cause), Remedy(std::move(remedy)) {}
  OptionError(const std::string& cause, Restatement whole)
      : std::invalid_argument(cause), Remedy(std::move(whole)) {}
};

// Any other failure of a job.
class JobError : public std::runtime_error, public Remedy, public Classified {
 public:
  explicit JobError(const std::string& cause, std::string remedy = "")
      : std::runtime_error(cause), Remedy(std::move(remedy)) {}
  JobError(const std::string& cause, Restatement whole)
      : std::runtime_error(cause), Remedy(std::move(whole)) {}
};

// The input is sound, but holds nothing to work on.
inline JobError NoData(const std::string& cause) {
  return Classify(Failure::kNoData, JobError(cause));
}

// The remedy that can follow the cause in a longer message.
inline std::string RemedyOf(const std::exception& error) {
  const auto* mendable = dynamic_cast<const Remedy*>(&error);
  return mendable != nullptr && !mendable->restates_cause() ? mendable->remedy() : "";
}

// What the tools print: "cause; remedy", its restatement, or the cause alone.
inline std::string WithRemedy(const std::exception& error) {
  const auto* mendable = dynamic_cast<const Remedy*>(&error);
  if (mendable == nullptr || mendable->remedy().empty()) return error.what();
  return mendable->restates_cause() ? mendable->remedy()
                                    : error.what() + ("; " + mendable->remedy());
}

}  // namespace latent::formats
