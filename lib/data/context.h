// All that a job takes from the process in which it runs. The caller owns it and passes it in, so
// the library has no state of its own, and jobs with a context each may run at once.
#pragma once

#include <algorithm>
#include <climits>
#include <map>

#include "lib/data/observer.h"
#include "lib/data/totals.h"
#include "lib/io/context.h"
#include "lib/parallel/thread_pool.h"

namespace latent::data {

// A context serves one job at a time, and outlives the job's readers and outputs.
class Context : public io::Context {
 public:
  // Without an observer, nothing is reported.
  explicit Context(int thread_count = 1, Observer* observer = nullptr) : observer_(observer) {
    threads = thread_count;
  }

  Observer& observer() { return observer_ != nullptr ? *observer_ : silent_; }
  void set_observer(Observer& observer) { observer_ = &observer; }

  // The job's threads, or `at_most` of them. They start when they are first asked for.
  parallel::ThreadPool& pool(int at_most = INT_MAX) {
    const int size = std::clamp(at_most, 1, threads);
    return pools_.try_emplace(size, size).first->second;
  }

  Totals totals;  // Only one thread at a time counts.

 private:
  Observer* observer_;
  Observer silent_;
  std::map<int, parallel::ThreadPool> pools_;
};

}  // namespace latent::data
