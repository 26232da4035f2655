#include "lib/parallel/pipeline.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace latent::parallel {
namespace {

thread_local const std::atomic<bool>* current_pipeline_failed = nullptr;

// Every worker takes its turn at reading a stream, works on what it read, and then writes whatever
// is next in that stream's order.
class Scheduler {
 public:
  Scheduler(size_t depth, size_t streams, const StreamStages& stages)
      : stages_(stages), slots_(depth), free_slots_(depth), streams_(streams) {
    std::iota(free_slots_.begin(), free_slots_.end(), 0);
  }

  span::Depth Serve(int worker, span::Depth start) {
    const std::atomic<bool>* outer = current_pipeline_failed;
    Lock lock(mutex_);
    start_ = start;
    while (Stream* stream = AwaitTurn(lock)) {
      current_pipeline_failed = &stream->failed;
      ReadAndWork(*stream, worker, lock);
      Write(*stream, lock);
    }
    current_pipeline_failed = outer;
    changed_.notify_all();
    return end_;
  }

  void RethrowError() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    bool finished = false;
    std::exception_ptr error;
    span::Depth depth = 0;
  };

  struct Stream {
    size_t index = 0;
    std::deque<size_t> slots;  // Of the jobs that are not yet written, in order.
    bool reading = false;
    bool writing = false;
    bool ended = false;  // Nothing more is to be read.
    std::atomic<bool> failed = false;
    std::exception_ptr error;
    // The depths after its last read and write. Once it has used every slot, a read also needs the
    // write that freed its own.
    span::Depth read = 0;
    span::Depth written = 0;
    size_t reads = 0;
    std::deque<span::Depth> writes;
  };

  // Returns what the stage threw. It starts at `depth`, and moves that on.
  template <class Stage>
  std::exception_ptr Unlocked(Lock& lock, span::Depth& depth, const Stage& stage,
                              const char* name = nullptr) {
    std::exception_ptr error;
    const span::Depth start = std::max(depth, start_);
    lock.unlock();
    span::ResumeAt(start);
    try {
      stage();
    } catch (...) {
      error = std::current_exception();
    }
    const span::Depth end = span::Now();
    if (name != nullptr) span::NoteStage(name, end - start);
    lock.lock();
    end_ = std::max(end_, depth = end);
    return error;
  }

  // The earliest stream that can be read into a free slot, or null once all have been read.
  Stream* AwaitTurn(Lock& lock) {
    for (;; changed_.wait(lock)) {
      if (begun_ == streams_ && std::ranges::all_of(open_, &Stream::ended)) return nullptr;
      if (free_slots_.empty()) continue;
      for (Stream& stream : open_) {
        if (!stream.reading && !stream.ended) return &stream;
      }
      if (begun_ == streams_) continue;
      open_.emplace_back().index = begun_++;
      return &open_.back();
    }
  }

  void ReadAndWork(Stream& stream, int worker, Lock& lock) {
    const size_t slot = stream.slots.emplace_back(free_slots_.front());
    free_slots_.pop_front();
    stream.reading = true;
    bool has_job = false;
    if (stream.reads++ >= slots_.size()) {
      stream.read = std::max(stream.read, stream.writes.front());
      stream.writes.pop_front();
    }
    std::exception_ptr error = Unlocked(
        lock, stream.read, [&] { has_job = stages_.read(stream.index, slot); }, "all reads");
    stream.reading = false;
    stream.ended = stream.ended || !has_job;
    changed_.notify_one();
    span::Depth depth = stream.read;
    if (has_job) error = Unlocked(lock, depth, [&] { stages_.work(stream.index, slot, worker); });
    if (has_job || error) {
      slots_[slot] = {true, error, depth};
    } else {
      stream.slots.pop_back();
      free_slots_.push_back(slot);
    }
  }

  void Write(Stream& stream, Lock& lock) {
    if (std::exchange(stream.writing, true)) return;  // The current writer will get to it.
    while (!stream.slots.empty() && slots_[stream.slots.front()].finished) {
      const size_t slot = stream.slots.front();
      stream.written = std::max(stream.written, slots_[slot].depth);
      std::exception_ptr error = std::exchange(slots_[slot], {}).error;
      if (!error && !stream.failed)
        error = Unlocked(
            lock, stream.written, [&] { stages_.write(stream.index, slot); }, "all writes");
      if (error && !stream.failed) {
        stream.error = error;
        stream.failed = stream.ended = true;
      }
      stream.writes.push_back(stream.written);
      stream.slots.pop_front();
      free_slots_.push_back(slot);
      changed_.notify_one();
    }
    stream.writing = false;
    if (stream.ended && stream.slots.empty()) Finish(stream, lock);
  }

  void Finish(Stream& stream, Lock& lock) {
    span::Depth depth = std::max(stream.read, stream.written);
    const std::exception_ptr error =
        error_ ? nullptr
               : Unlocked(lock, depth, [&] { stages_.finish(stream.index, stream.error); });
    open_.remove_if([&](const Stream& each) { return &each == &stream; });
    if (!error || error_) return;
    error_ = error;
    begun_ = streams_;
    for (Stream& other : open_) other.failed = other.ended = true;
  }

  const StreamStages& stages_;

  std::mutex mutex_;  // Never held during a stage; guards the rest.
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  std::deque<size_t> free_slots_;
  std::list<Stream> open_;
  size_t streams_;
  size_t begun_ = 0;
  span::Depth start_ = 0;
  span::Depth end_ = 0;
  std::exception_ptr error_;
};

}  // namespace

void RunStreams(ThreadPool& pool, size_t count, const StreamStages& stages) {
  Scheduler scheduler(PipelineDepth(pool), count, stages);
  pool.RunAccounted(stages.work.target_type(),
                    [&](int worker, span::Depth start) { return scheduler.Serve(worker, start); });
  scheduler.RethrowError();
}

void RunSlots(ThreadPool& pool, const Stages<size_t>& stages) {
  RunStreams(
      pool, 1,
      {.read = [&](size_t /*stream*/, size_t slot) { return stages.read(slot); },
       .work = [&](size_t /*stream*/, size_t slot, int worker) { stages.work(slot, worker); },
       .write = [&](size_t /*stream*/, size_t slot) { stages.write(slot); },
       .finish =
           [](size_t /*stream*/, const std::exception_ptr& error) {
             if (error) std::rethrow_exception(error);
           }});
}

void LeaveFailedPipeline() {
  if (current_pipeline_failed != nullptr && *current_pipeline_failed) {
    throw std::runtime_error("the pipeline has failed");
  }
}

}  // namespace latent::parallel
