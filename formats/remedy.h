// The flag that would mend an error, kept apart from its cause. what() is the cause alone, which
// suits any caller, and the tools print the remedy after it.
#pragma once

#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace latent::formats {

// The second base of an error that may have a remedy.
class Remedy {
 public:
  explicit Remedy(std::string remedy) : remedy_(std::make_shared<std::string>(std::move(remedy))) {}

  const std::string& remedy() const { return *remedy_; }

 private:
  std::shared_ptr<const std::string> remedy_;  // Copying an exception must not throw.
};

// Options that do not suit each other or the data. The tools exit with 2.
class OptionError : public std::invalid_argument, public Remedy {
 public:
  explicit OptionError(const std::string& cause, std::string remedy = "")
      : std::invalid_argument(cause), Remedy(std::move(remedy)) {}
};

// Any other failure of a job.
class JobError : public std::runtime_error, public Remedy {
 public:
  explicit JobError(const std::string& cause, std::string remedy = "")
      : std::runtime_error(cause), Remedy(std::move(remedy)) {}
};

inline std::string RemedyOf(const std::exception& error) {
  const auto* mendable = dynamic_cast<const Remedy*>(&error);
  return mendable != nullptr ? mendable->remedy() : "";
}

// "cause; remedy", or the cause alone.
inline std::string WithRemedy(const std::exception& error) {
  const std::string remedy = RemedyOf(error);
  return error.what() + (remedy.empty() ? "" : "; " + remedy);
}

}  // namespace latent::formats
