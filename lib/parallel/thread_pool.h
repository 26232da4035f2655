// A fixed team of threads, and the one parallel loop.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "lib/parallel/span.h"

namespace latent::parallel {

// Work is told which worker runs it, a number below size(), so that it can keep scratch buffers
// per worker. The calling thread is worker 0. One call runs at a time, and calls do not nest.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int size() const { return static_cast<int>(helpers_.size()) + 1; }

  // Runs `task` once on every worker, waits for all, and rethrows the first exception.
  void RunOnAll(const std::function<void(int worker)>& task);

  // The same, for a task that shares out steps and accounts for them itself. It gets the depth at
  // which all may start, and returns that of the deepest that it did.
  using AccountedTask = std::function<span::Depth(int worker, span::Depth start)>;
  void RunAccounted(const std::type_info& name, const AccountedTask& task);

  // Runs `task` for every index below `count`, each on whichever worker is free. An exception
  // stops the loop early, and that of the lowest index is rethrown.
  void For(size_t count, const std::function<void(size_t index, int worker)>& task);

  // The same, but a worker first takes its own stretch of the indices, which is the same in every
  // call. So a loop that is repeated finds its data in the caches. Any exception may be rethrown.
  void ForOwnFirst(size_t count, const std::function<void(size_t index, int worker)>& task);

  // For work too small to be a task: `visit(index)` is called in ranges of `range` indices.
  template <class Visit>
  void ForRanges(size_t count, size_t range, const Visit& visit) {
    For((count + range - 1) / range, [&](size_t task, int /*worker*/) {
      const size_t end = std::min(count, (task + 1) * range);
      for (size_t index = task * range; index < end; ++index) visit(index);
    });
  }

 private:
  // A loop does not wait for a helper that is asleep or has lost its CPU, unless that holds a task.
  enum class Attendance { kAll, kWhoeverComes };

  // The last call of ForOwnFirst in which an index was taken.
  struct alignas(64) Claim {
    std::atomic<uint64_t> loop = 0;
  };

  void Dispatch(const std::type_info& name, const AccountedTask& task, Attendance attendance);
  void Open(const AccountedTask* task);
  void Serve(int worker);
  void RunTask(int worker);
  void Dismiss();

  std::vector<span::Depth> ends_;
  bool spins_;  // Only if each thread can have a CPU.
  std::vector<std::thread> helpers_;
  std::vector<Claim> claims_;
  uint64_t claimed_loops_ = 0;
  const AccountedTask* task_ = nullptr;  // Null tells the helpers to leave.
  span::Depth start_ = 0;
  std::atomic<uint32_t> round_ = 0;
  std::atomic<uint64_t> gate_ = 0;  // The round, whether it can be joined, and who has tried.
  std::atomic<uint32_t> finished_ = 0;
  std::mutex error_mutex_;
  std::exception_ptr error_;
};

}  // namespace latent::parallel
