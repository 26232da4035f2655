#include "lib/parallel/thread_pool.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "lib/parallel/span.h"

namespace latent::parallel {
namespace {

// Loops often follow each other within microseconds, far less than it takes to wake a sleeping
// thread, so a waiter yields for a moment before it sleeps.
void WaitForChange(const std::atomic<uint32_t>& value, uint32_t old) {
  constexpr int kYields = 256;
  for (int i = 0; i < kYields && value.load() == old; ++i) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(int threads) : ends_(std::max(threads, 1)) {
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
  const span::Depth start = span::Fork(name);
  std::ranges::fill(ends_, start);
  Dispatch([&](int worker) { ends_[worker] = task(worker, start); });
  span::Join(name, start, std::ranges::max(ends_));
}

void ThreadPool::Dispatch(const std::function<void(int)>& task) {
  task_ = &task;
  busy_helpers_ = helpers_.size();
  ++round_;
  round_.notify_all();
  RunTask(0);
  while (const uint32_t busy = busy_helpers_) WaitForChange(busy_helpers_, busy);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::For(size_t count, const std::function<void(size_t, int)>& task) {
  if (count == 1) return task(0, 0);
  std::atomic<size_t> next = 0;
  size_t failed_index = count;
  RunAccounted(task.target_type(), [&](int worker, span::Depth start) {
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
  });
}

void ThreadPool::ForOwnFirst(size_t count, const std::function<void(size_t, int)>& task) {
  std::vector<std::atomic<bool>> is_taken(count);
  For(count, [&](size_t /*turn*/, int worker) {
    size_t index = count * worker / size();
    while (is_taken[index].load() || is_taken[index].exchange(true)) index = (index + 1) % count;
    task(index, worker);
  });
}

void ThreadPool::Serve(int worker) {
  for (uint32_t seen = 0;; ++seen) {
    WaitForChange(round_, seen);
    if (task_ == nullptr) return;
    RunTask(worker);
    if (--busy_helpers_ == 0) busy_helpers_.notify_one();
  }
}

void ThreadPool::RunTask(int worker) {
  try {
    (*task_)(worker);
  } catch (...) {
    const std::lock_guard lock(error_mutex_);
    if (!error_) error_ = std::current_exception();
  }
}

void ThreadPool::Dismiss() {
  task_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

}  // namespace latent::parallel
