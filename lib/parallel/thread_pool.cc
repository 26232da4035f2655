#include "lib/parallel/thread_pool.h"

#include <fmt/format.h>

#include <chrono>
#include <stdexcept>
#include <utility>

#include "lib/parallel/resources.h"
#include "lib/parallel/span.h"

namespace latent::parallel {
namespace {

// The bits of ThreadPool::gate_, above the count of the helpers that have come to it.
constexpr uint64_t kOpen = uint64_t{1} << 31;
constexpr int kRoundShift = 32;

// Loops often follow each other within microseconds, far less than it takes to wake a sleeping
// thread, so a waiter spins and then yields for a moment before it sleeps.
void WaitForChange(const std::atomic<uint32_t>& value, uint32_t old, bool spins) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kSpin = std::chrono::microseconds(50);
  constexpr int kYields = 256;
  for (const auto start = Clock::now(); spins && Clock::now() - start < kSpin;) {
    if (value.load() != old) return;
  }
  for (int i = 0; i < kYields && value.load() == old; ++i) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(int threads)
    : ends_(std::max(threads, 1)), spins_(threads <= CpusInAffinityMask()) {
  try {
    for (int worker = 1; worker < threads; ++worker) {
      helpers_.emplace_back(&ThreadPool::Serve, this, worker);
    }
  } catch (const std::exception& error) {
    Dismiss();
    throw std::runtime_error(fmt::format("cannot start {} threads: {}", threads, error.what()));
  }
}

ThreadPool::~ThreadPool() { Dismiss(); }

void ThreadPool::RunOnAll(const std::function<void(int)>& task) {
  RunAccounted(task.target_type(), [&](int worker, span::Depth start) {
    span::ResumeAt(start);
    task(worker);
    return span::Now();
  });
}

void ThreadPool::RunAccounted(const std::type_info& name, const AccountedTask& task) {
  Dispatch(name, task, Attendance::kAll);
}

void ThreadPool::For(size_t count, const std::function<void(size_t, int)>& task) {
  if (count == 1) return task(0, 0);
  std::atomic<size_t> next = 0;
  size_t failed_index = count;
  const auto take_turns = [&](int worker, span::Depth start) {
    span::Depth end = start;
    for (size_t index = next++; index < count; index = next++) {
      try {
        span::ResumeAt(start);
        task(index, worker);
        end = std::max(end, span::Now());
      } catch (...) {
        next = count;
        const std::lock_guard lock(error_mutex_);
        if (index < failed_index) {
          failed_index = index;
          error_ = std::current_exception();
        }
      }
    }
    return end;
  };
  Dispatch(task.target_type(), std::cref(take_turns), Attendance::kWhoeverComes);
}

void ThreadPool::ForOwnFirst(size_t count, const std::function<void(size_t, int)>& task) {
  if (count == 1) return task(0, 0);
  if (claims_.size() < count) claims_ = std::vector<Claim>(count);
  const uint64_t loop = ++claimed_loops_;
  const auto take_own_first = [&task, count, loop, claims = claims_.data(), workers = size()](
                                  int worker, span::Depth start) {
    span::Depth end = start;
    const auto attempt = [&](size_t index) {
      std::atomic<uint64_t>& claim = claims[index].loop;
      if (claim.load() == loop || claim.exchange(loop) == loop) return;
      span::ResumeAt(start);
      task(index, worker);
      end = std::max(end, span::Now());
    };
    const size_t first = count * worker / workers;
    const size_t own = count * (worker + 1) / workers - first;
    for (size_t i = 0; i < own; ++i) attempt(first + i);
    for (size_t i = count; i-- > own;) attempt((first + i) % count);  // Others' last come first.
    return end;
  };
  Dispatch(task.target_type(), std::cref(take_own_first), Attendance::kWhoeverComes);
}

void ThreadPool::Dispatch(const std::type_info& name, const AccountedTask& task,
                          Attendance attendance) {
  start_ = span::Fork(name);
  std::ranges::fill(ends_, start_);
  finished_ = 0;
  Open(&task);
  RunTask(0);
  const uint32_t expected =
      attendance == Attendance::kAll ? helpers_.size() : gate_.fetch_and(~kOpen) % kOpen;
  for (uint32_t done = 0; (done = finished_) != expected;) WaitForChange(finished_, done, spins_);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  span::Join(name, start_, std::ranges::max(ends_));
}

void ThreadPool::Open(const AccountedTask* task) {
  task_ = task;
  gate_ = uint64_t{round_ + 1} << kRoundShift | kOpen;
  ++round_;
  round_.notify_all();
}

void ThreadPool::Serve(int worker) {
  for (uint32_t seen = 0;;) {
    // The gate of a round can be seen just before its number.
    for (uint32_t round = 0; (round = round_) == seen || round + 1 == seen;)
      WaitForChange(round_, round, spins_);
    const uint64_t gate = gate_++;
    seen = gate >> kRoundShift;
    if ((gate & kOpen) == 0) continue;
    if (task_ == nullptr) return;
    RunTask(worker);
    ++finished_;
    finished_.notify_one();
  }
}

void ThreadPool::RunTask(int worker) {
  try {
    ends_[worker] = (*task_)(worker, start_);
  } catch (...) {
    const std::lock_guard lock(error_mutex_);
    if (!error_) error_ = std::current_exception();
  }
}

void ThreadPool::Dismiss() {
  Open(nullptr);
  for (std::thread& helper : helpers_) helper.join();
}

}  // namespace latent::parallel
