// Everything that a tool says on standard error: errors, warnings, notes and progress. A message
// is one line, and nothing in it can control the terminal.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/observer.h"

namespace spdlog {
class logger;
}

namespace latent::cli {

// kQuiet shows errors. kNormal adds warnings and, on a terminal, progress. kVerbose adds notes,
// and logs progress now and then even off a terminal.
enum class Verbosity { kQuiet, kNormal, kVerbose };

// "training: 42% 1.2M words, 310k/s, 0:07 left, loss 0.21", `seconds` into the phase.
std::string DescribeProgress(const data::Progress& progress, double seconds);

class Console final : public data::Observer {
 public:
  explicit Console(const std::string& tool);
  ~Console() override;

  void set_verbosity(Verbosity verbosity);
  bool is_verbose() const { return verbosity_ == Verbosity::kVerbose; }
  // All so far, shown or not. For when no other thread is at work.
  const std::vector<std::string>& warnings() const { return warnings_; }

  void Advance(const data::Progress& progress) override;
  void Note(std::string_view message) override;
  void Warn(std::string_view message) override;
  void Error(std::string_view message);

  // Takes the progress line off the terminal, before something else is printed there.
  void ClearProgress();

  // Turns the progress line off, for a tool whose data goes to the same terminal.
  void HideProgress() { terminal_ = false; }

 private:
  using Clock = std::chrono::steady_clock;

  std::unique_ptr<spdlog::logger> logger_;
  Verbosity verbosity_ = Verbosity::kNormal;
  bool terminal_;

  std::mutex mutex_;  // Guards the rest.
  std::vector<std::string> warnings_;
  std::string phase_;
  Clock::time_point phase_start_;
  Clock::time_point last_advance_ = Clock::now();
  Clock::time_point last_shown_ = Clock::now();
  bool progress_visible_ = false;
};

}  // namespace latent::cli
