#include "lib/parallel/pipeline.h"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

namespace latent::parallel {
namespace {

thread_local const std::atomic<bool>* current_pipeline_failed = nullptr;

template <class Stage>
std::exception_ptr Attempt(const Stage& stage) {
  try {
    stage();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

// Every worker takes its turn at reading, works on what it read, and then writes whatever is next
// in order. Job number n lives in slot n modulo the depth.
class Pipeline {
 public:
  Pipeline(size_t depth, const Stages<size_t>& stages) : stages_(stages), slots_(depth) {}

  void Serve(int worker) {
    const std::atomic<bool>* outer = std::exchange(current_pipeline_failed, &failed_);
    while (std::optional<size_t> slot = ReadNext()) {
      std::exception_ptr& error = slots_[*slot].error;
      if (!error) error = Attempt([&] { stages_.work(*slot, worker); });
      Finish(*slot);
    }
    current_pipeline_failed = outer;
  }

  void RethrowError() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct Slot {
    bool finished = false;
    std::exception_ptr error;
  };

  std::optional<size_t> ReadNext() {
    const std::lock_guard turn(read_mutex_);
    if (input_ended_) return std::nullopt;
    {
      std::unique_lock lock(mutex_);
      slot_freed_.wait(lock, [&] { return failed_ || read_ - written_ < slots_.size(); });
      if (failed_) return std::nullopt;
    }
    size_t slot = read_++ % slots_.size();
    bool has_job = true;
    slots_[slot].error = Attempt([&] { has_job = stages_.read(slot); });
    input_ended_ = !has_job || slots_[slot].error;
    return has_job ? std::optional(slot) : std::nullopt;
  }

  void Finish(size_t finished_slot) {
    std::unique_lock lock(mutex_);
    slots_[finished_slot].finished = true;
    if (std::exchange(writing_, true)) return;  // The current writer will get to it.
    while (!failed_ && slots_[written_ % slots_.size()].finished) {
      size_t slot = written_ % slots_.size();
      lock.unlock();
      std::exception_ptr error = slots_[slot].error;
      if (!error) error = Attempt([&] { stages_.write(slot); });
      lock.lock();
      slots_[slot].finished = false;
      ++written_;
      error_ = error;
      failed_ = error != nullptr;
      slot_freed_.notify_one();
    }
    writing_ = false;
  }

  const Stages<size_t>& stages_;
  std::vector<Slot> slots_;

  std::mutex read_mutex_;  // Held while reading; guards the next two.
  size_t read_ = 0;
  bool input_ended_ = false;

  std::mutex mutex_;  // Never held during a stage; guards the rest.
  std::condition_variable slot_freed_;
  size_t written_ = 0;
  bool writing_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace

void RunSlots(ThreadPool& pool, const Stages<size_t>& stages) {
  Pipeline pipeline(PipelineDepth(pool), stages);
  pool.RunOnAll([&](int worker) { pipeline.Serve(worker); });
  pipeline.RethrowError();
}

void LeaveFailedPipeline() {
  if (current_pipeline_failed != nullptr && *current_pipeline_failed) {
    throw std::runtime_error("the pipeline has failed");
  }
}

}  // namespace latent::parallel
