// How Python calls the library: without the interpreter's lock, showing progress, and until Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "lib/api/context.h"

namespace latent::python {

namespace nb = nanobind;

// The settings of a call that takes a Context. Each run has a Context of its own, whose threads end
// with it. So any number of runs may share a Job, and a fork between runs loses nothing.
struct Job {
  // Returns work(context). The work may touch no Python object. Python's
  // signal handlers run whenever the calling thread reports progress.
  template <class Work>
  auto Run(const Work& work) const {
    using Result = std::invoke_result_t<Work, Context&>;
    if constexpr (std::is_void_v<Result>) {
      RunInContext(work);
    } else {
      std::optional<Result> result;
      RunInContext([&](Context& context) { result.emplace(work(context)); });
      return *std::move(result);
    }
  }

  void RunInContext(const std::function<void(Context&)>& work) const;

  std::optional<int> threads;    // If unset, the tools' default.
  std::optional<bool> progress;  // If unset, it is shown on a terminal.
};

// While one lives, os.fork in another thread waits. A call holds one if it may take a lock inside a
// shared model, which would stay locked in the child. It begins and ends under the interpreter's
// lock.
class ForkBarrier {
 public:
  ForkBarrier();
  ~ForkBarrier();
  ForkBarrier(const ForkBarrier&) = delete;
  ForkBarrier& operator=(const ForkBarrier&) = delete;

  static void Install();
};

// As nb::gil_scoped_release, which however aborts the process if Python exits meanwhile.
class LockRelease {
 public:
  LockRelease() : state_(PyEval_SaveThread()) {}
  ~LockRelease();
  LockRelease(const LockRelease&) = delete;
  LockRelease& operator=(const LockRelease&) = delete;

 private:
  PyThreadState* state_;
};

// Returns work(), for a call that takes no Context.
template <class Work>
auto Unlocked(const Work& work) {
  const ForkBarrier barrier;
  const LockRelease release;
  return work();
}

// Runs a step under the interpreter's lock, whether or not this thread holds it. All calls of
// Python code go through here, or they abort the process if Python exits meanwhile.
void Locked(const std::function<void()>& step);

// A method that makes a Python function the callback in this field. The library may copy and call
// the callback without the interpreter's lock, so long as the options outlive its copies.
template <class Options, class Result, class... Args>
auto CallbackSetter(std::function<Result(Args...)> Options::*field) {
  return [field](Options& options, const nb::callable& function) {
    options.*field = [shared = std::make_shared<nb::callable>(function)](Args... args) {
      if constexpr (std::is_void_v<Result>) {
        Locked([&] { (*shared)(args...); });
      } else {
        Result result{};
        Locked([&] { result = nb::cast<Result>((*shared)(args...)); });
        return result;
      }
    };
  };
}

}  // namespace latent::python
