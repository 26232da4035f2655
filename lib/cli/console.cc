#include "lib/cli/console.h"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "formats/text.h"
#include "lib/io/descriptor.h"

namespace latent::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto kRedrawInterval = 250ms;
constexpr auto kLogInterval = 5000ms;

// spdlog's own sink drops a message that a non-blocking pipe has no room for.
class StandardErrorSink final : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    io::WriteAll(STDERR_FILENO, {line.data(), line.size()});
  }
  void flush_() override {}
};

std::string Abbreviate(double count) {
  for (const char* suffix : {"", "k", "M"}) {
    if (count < 999.5) return fmt::format("{:.3g}{}", count, suffix);
    count /= 1000;
  }
  return fmt::format("{:.4g}G", count);
}

std::string DescribeDuration(double seconds) {
  const auto whole = std::lround(std::min(seconds, 1e9));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string DescribeProgress(const data::Progress& progress, double seconds) {
  std::string text = fmt::format("{}: ", progress.phase);
  if (progress.fraction) text += fmt::format("{:.0f}% ", 100 * *progress.fraction);
  text += fmt::format("{} {}, {}/s", Abbreviate(progress.done), progress.unit,
                      Abbreviate(progress.done / seconds));
  if (progress.fraction > 0) {
    text += fmt::format(", {} left", DescribeDuration(seconds / *progress.fraction - seconds));
  }
  if (!progress.detail.empty()) text += ", " + progress.detail;
  return text;
}

Console::Console(const std::string& tool)
    : logger_(std::make_unique<spdlog::logger>(tool, std::make_shared<StandardErrorSink>())),
      terminal_(isatty(STDERR_FILENO) != 0) {
  logger_->set_pattern("%n: %v");
  set_verbosity(verbosity_);
}

Console::~Console() { ClearProgress(); }

void Console::set_verbosity(Verbosity verbosity) {
  verbosity_ = verbosity;
  logger_->set_level(verbosity == Verbosity::kQuiet    ? spdlog::level::err
                     : verbosity == Verbosity::kNormal ? spdlog::level::warn
                                                       : spdlog::level::info);
}

void Console::Advance(const data::Progress& progress) {
  if (verbosity_ < (terminal_ ? Verbosity::kNormal : Verbosity::kVerbose)) return;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point previous = std::exchange(last_advance_, now);
  if (progress.phase != phase_) {
    phase_ = progress.phase;
    phase_start_ = previous;
  }
  if (now - last_shown_ < (terminal_ ? kRedrawInterval : kLogInterval)) return;
  last_shown_ = now;

  const std::string text =
      DescribeProgress(progress, std::chrono::duration<double>(now - phase_start_).count());
  if (terminal_) {
    std::fprintf(stderr, "\r%s\x1b[K", text.substr(0, TerminalWidth() - 1).c_str());
    progress_visible_ = true;
  } else {
    logger_->info("{}", text);
  }
}

void Console::Note(std::string_view message) {
  ClearProgress();
  logger_->info("{}", formats::Printable(message));
}

void Console::Warn(std::string_view message) {
  ClearProgress();
  logger_->warn("warning: {}", formats::Printable(message));
  const std::lock_guard lock(mutex_);
  warnings_.emplace_back(message);
}

void Console::Error(std::string_view message) {
  ClearProgress();
  logger_->error("{}", formats::Printable(message));
}

void Console::ClearProgress() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(progress_visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace latent::cli
