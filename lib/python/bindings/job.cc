#include "lib/python/bindings/job.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace latent::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Taking the interpreter's lock can mean a wait of 5 ms, so it is not taken for every batch.
constexpr auto kPollInterval = 100ms;

// Runs a step that may take the interpreter's lock. An exiting Python ends any other thread that
// tries, by unwinding its stack without an exception. Such a thread is left asleep here instead.
[[gnu::noinline]] void OrSleepAtExit(const std::function<void()>& step) {
  struct Sleeper {
    ~Sleeper() {
      while (!returned && std::uncaught_exceptions() == exceptions) pause();
    }
    int exceptions = std::uncaught_exceptions();
    bool returned = false;
  } sleeper;
  step();
  sleeper.returned = true;
}

// What one run reports, on its way to Python.
class Reporter {
 public:
  explicit Reporter(std::optional<bool> shown) : shown_(shown) {}

  void Advance(const Context::Progress& progress) {
    if (std::this_thread::get_id() != caller_ || Clock::now() < next_poll_) return;
    Locked([&] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (!line_) line_ = nb::module_::import_("latent._progress").attr("ProgressLine")(shown_);
      line_.attr("show")(progress.phase, progress.done, progress.unit, progress.fraction,
                         progress.detail);
    });
    next_poll_ = Clock::now() + kPollInterval;
  }

  void Warn(std::string_view message) {
    const std::lock_guard lock(mutex_);
    warnings_.emplace_back(message);
  }

  void Finish() {
    Locked([&] {
      if (line_) line_.attr("clear")();
      for (const std::string& warning : warnings_) {
        if (PyErr_WarnFormat(PyExc_UserWarning, 2, "%s", warning.c_str()) != 0)
          throw nb::python_error();
      }
    });
  }

 private:
  std::optional<bool> shown_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  nb::object line_;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

// The interpreter's lock guards these.
int barriers = 0;
thread_local int own_barriers = 0;
int waiting_forks = 0;

void Pause() {
  const LockRelease release;
  std::this_thread::sleep_for(1ms);
}

}  // namespace

void Locked(const std::function<void()>& step) {
  struct Unlock {
    void operator()(const PyGILState_STATE* state) const { PyGILState_Release(*state); }
  };
  PyGILState_STATE state{};
  OrSleepAtExit([&] { state = PyGILState_Ensure(); });
  const std::unique_ptr<PyGILState_STATE, Unlock> unlock(&state);
  OrSleepAtExit(step);
}

LockRelease::~LockRelease() {
  OrSleepAtExit([this] { PyEval_RestoreThread(state_); });
}

ForkBarrier::ForkBarrier() {
  while (waiting_forks > 0 && own_barriers == 0) Pause();
  ++barriers;
  ++own_barriers;
}

ForkBarrier::~ForkBarrier() {
  --barriers;
  --own_barriers;
}

void ForkBarrier::Install() {
  const auto await_calls = [] {
    for (++waiting_forks; barriers > own_barriers;) Pause();
  };
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("before") = nb::cpp_function(await_calls),
      nb::arg("after_in_parent") = nb::cpp_function([] { --waiting_forks; }),
      nb::arg("after_in_child") = nb::cpp_function([] { waiting_forks = 0; }));
}

void Job::RunInContext(const std::function<void(Context&)>& work) const {
  Reporter reporter(progress);
  try {
    const LockRelease release;
    Context context(
        {.threads = threads ? *threads : Context::UsableCpus(),
         .on_progress = [&](const Context::Progress& report) { reporter.Advance(report); },
         .on_warning = [&](std::string_view message) { reporter.Warn(message); }});
    work(context);
  } catch (...) {
    reporter.Finish();
    throw;
  }
  reporter.Finish();
}

}  // namespace latent::python
