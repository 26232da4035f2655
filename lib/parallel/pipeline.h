// The one pipeline: read jobs in order, work on them in parallel, write them in order.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

#include "lib/parallel/thread_pool.h"

namespace latent::parallel {

template <class Job>
struct Stages {
  std::function<bool(Job&)> read;  // Fills the job, or returns false at the end. One at a time.
  std::function<void(Job&, int worker)> work;
  std::function<void(Job&)> write;  // One at a time, in the order of reading.
};

// Jobs in flight at once. Two a worker keep everyone busy while a slow job holds up the writing.
inline size_t PipelineDepth(const ThreadPool& pool) {
  return pool.size() == 1 ? 1 : 2 * pool.size();
}

// RunPipeline without the template: its jobs are the numbers below PipelineDepth(pool), in turn.
void RunSlots(ThreadPool& pool, const Stages<size_t>& stages);

// Job objects are reused, so their buffers are allocated once and memory is bounded. A finished
// job is written without waiting for the next read. If a stage throws, all earlier jobs are still
// written, no later one is, and the exception is rethrown: failure too is the same at any
// thread count.
template <class Job>
void RunPipeline(ThreadPool& pool, const Stages<Job>& stages) {
  std::vector<Job> jobs(PipelineDepth(pool));
  RunSlots(pool, {.read = [&](size_t slot) { return stages.read(jobs[slot]); },
                  .work = [&](size_t slot, int worker) { stages.work(jobs[slot], worker); },
                  .write = [&](size_t slot) { stages.write(jobs[slot]); }});
}

// The stages of several streams, each of which is a pipeline of its own. A stream's first read may
// open it.
struct StreamStages {
  std::function<bool(size_t stream, size_t slot)> read;
  std::function<void(size_t stream, size_t slot, int worker)> work;
  std::function<void(size_t stream, size_t slot)> write;
  // Called last, with what any stage of the stream threw. If this throws, the streams that are open
  // are dropped unfinished, no other is begun, and the exception is rethrown.
  std::function<void(size_t stream, const std::exception_ptr& error)> finish;
};

// The streams below `count` share the workers and the slots. They begin in order, and only when a
// worker finds all the open ones being read, so that slow readers run side by side.
void RunStreams(ThreadPool& pool, size_t count, const StreamStages& stages);

// Throws if the calling thread serves a pipeline that has failed. A read that may wait for ever
// calls this now and then, so that an error does not stay hidden until more input arrives.
void LeaveFailedPipeline();

}  // namespace latent::parallel
