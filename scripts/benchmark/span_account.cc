// The accounting of lib/parallel/span.h, by the threads' CPU clocks. At exit it writes to the file
// $LATENT_SPAN a line with the work and the span in seconds, and then for each loop or stage: its
// runs, its span, the serial time that came before it, and its name.
#include <cxxabi.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>

#include "lib/parallel/span.h"

namespace latent::parallel::span {
namespace {

std::atomic<double> work = 0;
thread_local Depth own_depth = 0;
thread_local double counted = 0;  // The thread's clock at its last call.
thread_local Depth last_loop_end = 0;

double TakeTime() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  const double before = counted;
  counted = now.tv_sec + 1e-9 * now.tv_nsec;
  return counted - before;
}

struct Report {
  struct Loop {
    int runs = 0;
    double span = 0;
    double serial = 0;
  };

  ~Report() {
    const char* path = std::getenv("LATENT_SPAN");
    if (path == nullptr) return;
    const Depth span = Now();
    std::ofstream file(path);
    file << work << ' ' << span << "\n1 0 " << span - last_loop_end << " exit\n";
    for (const auto& [mangled, loop] : loops) {
      const std::unique_ptr<char, void (*)(void*)> name(
          abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
      file << loop.runs << ' ' << loop.span << ' ' << loop.serial << ' '
           << (name ? name.get() : mangled) << '\n';
    }
  }

  std::mutex mutex;
  std::map<const char*, Loop> loops;
} report;

}  // namespace

Depth Now() {
  const double time = TakeTime();
  work += time;
  return own_depth += time;
}

void ResumeAt(Depth depth) {
  TakeTime();
  own_depth = last_loop_end = depth;
}

Depth Fork(const std::type_info& task) {
  const Depth start = Now();
  const std::lock_guard lock(report.mutex);
  report.loops[task.name()].serial += start - last_loop_end;
  return start;
}

void Join(const std::type_info& task, Depth start, Depth end) {
  ResumeAt(end);
  const std::lock_guard lock(report.mutex);
  Report::Loop& loop = report.loops[task.name()];
  ++loop.runs;
  loop.span += end - start;
}

void NoteStage(const char* stage, double seconds) {
  const std::lock_guard lock(report.mutex);
  Report::Loop& loop = report.loops[stage];
  ++loop.runs;
  loop.span += seconds;
}

}  // namespace latent::parallel::span
