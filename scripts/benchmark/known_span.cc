// A job whose work and span are known, to check their accounting. It prints the two, in seconds.
#include <ctime>
#include <iostream>

#include "lib/parallel/pipeline.h"

namespace {

double ThreadClock() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

void Spin(double seconds) {
  for (const double end = ThreadClock() + seconds; ThreadClock() < end;) {
  }
}

}  // namespace

int main() {
  constexpr int kTasks = 100;
  constexpr double kTask = 0.01;
  constexpr double kRead = 0.001;
  constexpr double kWrite = 0.0005;
  latent::parallel::ThreadPool pool(32);
  const double serial = 0.1;
  Spin(serial - ThreadClock());
  pool.For(kTasks, [&](size_t /*index*/, int /*worker*/) { Spin(kTask); });
  int jobs = 0;
  const auto read = [&](size_t /*slot*/) {
    if (jobs++ == kTasks) return false;
    Spin(kRead);
    return true;
  };
  latent::parallel::RunSlots(pool, {.read = read,
                                    .work = [&](size_t /*slot*/, int /*worker*/) { Spin(kTask); },
                                    .write = [&](size_t /*slot*/) { Spin(kWrite); }});
  std::cout << serial + kTasks * (2 * kTask + kRead + kWrite) << ' '
            << serial + kTask + kTasks * kRead + kTask + kWrite << '\n';
}
