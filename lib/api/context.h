// The threads, temporary folder and memory that a job may use, and who hears of its progress.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace latent {

namespace data {
class Context;
}

// It serves one call at a time. Calls with a context each may run at once, on one model or several.
// Its threads start at the first call that uses them, and do not survive fork: make another after.
class Context {
 public:
  struct Progress {
    std::string_view phase;  // Such as "training".
    std::uint64_t done;
    std::string_view unit;           // What `done` counts.
    std::optional<double> fraction;  // Of the phase, if its length is known.
    std::string_view detail;         // Such as "loss 0.21".
  };

  struct Options {
    int threads = 1;       // The caller's own is one of them.
    std::string temp_dir;  // For data that does not fit in memory. If empty, $TMPDIR or /tmp.
    std::optional<std::size_t> max_memory;  // In bytes, for the buffers of decoding sequences.
    // Called about once a batch, from any thread. An exception from it ends the job, and reaches
    // the caller.
    std::function<void(const Progress&)> on_progress;
    // Called with what the tools would print as a warning, from any thread.
    std::function<void(std::string_view)> on_warning;
  };

  // The tools' default for `threads`: $LATENT_THREADS, or else the CPUs that the process may use.
  static int UsableCpus();

  Context();
  // Throws std::invalid_argument unless `threads` is from 1 to 4,096.
  explicit Context(Options options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // For the library's own use.
  data::Context& internal() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace latent
