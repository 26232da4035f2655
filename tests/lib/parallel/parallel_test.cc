#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "lib/parallel/pipeline.h"
#include "lib/parallel/resources.h"
#include "lib/parallel/thread_pool.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::parallel {
namespace {

using test::ThrowsWith;

std::vector<int> Iota(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// Makes jobs finish out of order.
void Dawdle(int job) { std::this_thread::sleep_for(std::chrono::microseconds(job * 7919 % 200)); }

class Threads : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Parallel, Threads, testing::Values(1, 2, 7, 64));

TEST_P(Threads, LoopVisitsEachIndexOnceAndNoWorkerTwiceAtOnce) {
  ThreadPool pool(GetParam());
  for (const size_t count : {0, 1, 2, 1000}) {
    std::vector<int> visits(count);
    std::vector<std::atomic<bool>> busy(pool.size());
    pool.For(count, [&](size_t index, int worker) {
      EXPECT_FALSE(busy.at(worker).exchange(true));
      ++visits[index];
      busy[worker] = false;
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

// Stream n has n % 7 jobs, and its last fails if n is a multiple of 5.
TEST_P(Threads, StreamsKeepTheirOrderAndFailAlone) {
  constexpr size_t kStreams = 60;
  ThreadPool pool(GetParam());
  std::vector<int> jobs(PipelineDepth(pool));
  std::vector<int> read(kStreams);
  std::vector<std::vector<int>> written(kStreams);
  std::vector<int> outcomes(kStreams);
  const auto length = [](size_t stream) { return static_cast<int>(stream % 7); };
  const auto fails = [&](size_t stream) { return stream % 5 == 0 && length(stream) > 0; };
  RunStreams(
      pool, kStreams,
      {.read = [&](size_t stream,
                   size_t slot) { return (jobs[slot] = read[stream]++) < length(stream); },
       .work =
           [&](size_t stream, size_t slot, int /*worker*/) {
             Dawdle(jobs[slot] + stream);
             if (fails(stream) && jobs[slot] + 1 == length(stream)) throw std::runtime_error("");
           },
       .write = [&](size_t stream, size_t slot) { written[stream].push_back(jobs[slot]); },
       .finish = [&](size_t stream, const auto& error) { outcomes[stream] += error ? 10 : 1; }});
  for (size_t stream = 0; stream < kStreams; ++stream) {
    EXPECT_EQ(written[stream], Iota(length(stream) - (fails(stream) ? 1 : 0)));
    EXPECT_EQ(outcomes[stream], fails(stream) ? 10 : 1);
  }
}

// The first stream's read ends only once the second has been read.
TEST(Streams, ASlowReaderDoesNotHoldUpTheNextStream) {
  ThreadPool pool(2);
  std::atomic<bool> second_is_read = false;
  const auto read = [&](size_t stream, size_t /*slot*/) {
    if (stream == 0) second_is_read.wait(false);
    second_is_read = true;
    second_is_read.notify_all();
    return false;
  };
  std::atomic<int> finished = 0;
  RunStreams(pool, 2,
             {.read = read, .finish = [&](size_t /*stream*/, const auto&) { ++finished; }});
  EXPECT_EQ(finished, 2);
}

TEST_P(Threads, AFinishThatThrowsEndsStreamsThatWouldGoOnForEver) {
  ThreadPool pool(GetParam());
  const StreamStages stages{
      .read = [](size_t stream, size_t /*slot*/) { return stream > 0; },
      .work = [](size_t /*stream*/, size_t /*slot*/, int /*worker*/) {},
      .write = [](size_t /*stream*/, size_t /*slot*/) {},
      .finish = [](size_t stream,
                   const auto&) { throw std::runtime_error(std::to_string(stream)); }};
  EXPECT_THAT([&] { RunStreams(pool, 1000, stages); }, ThrowsWith("0"));
}

TEST_P(Threads, LoopRethrowsTheLowestFailureAndStaysUsable) {
  ThreadPool pool(GetParam());
  const auto fail_from_40 = [](size_t index, int) {
    Dawdle(static_cast<int>(index));
    if (index >= 40) throw std::runtime_error("index " + std::to_string(index));
  };
  EXPECT_THAT([&] { pool.For(1000, fail_from_40); }, ThrowsWith("index 40"));
  std::atomic<int> calls = 0;
  pool.RunOnAll([&](int) { ++calls; });
  EXPECT_EQ(calls, GetParam());
}

TEST_P(Threads, PipelineKeepsOrderWithBoundedJobsInFlight) {
  ThreadPool pool(GetParam());
  int next = 0;
  std::atomic<size_t> in_flight = 0;
  std::vector<int> written;
  const auto read = [&](int& job) {
    EXPECT_LE(++in_flight, PipelineDepth(pool));
    if (next == 500) return false;
    job = next++;
    return true;
  };
  const auto write = [&](int& job) {
    written.push_back(job);
    --in_flight;
  };
  RunPipeline<int>(pool, {read, [](int& job, int) { Dawdle(job); }, write});
  EXPECT_EQ(written, Iota(500));
}

TEST_P(Threads, PipelineWritesExactlyTheJobsBeforeAFailure) {
  ThreadPool pool(GetParam());
  for (const std::string failing_stage : {"read", "work", "write"}) {
    const auto step = [&](const std::string& stage, int job) {
      if (stage == failing_stage && job >= 100)
        throw std::runtime_error("job " + std::to_string(job));
    };
    int next = 0;
    std::vector<int> written;
    const Stages<int> stages{[&](int& job) {
                               step("read", job = next++);
                               return true;
                             },
                             [&](int& job, int) {
                               Dawdle(job);
                               step("work", job);
                             },
                             [&](int& job) {
                               step("write", job);
                               written.push_back(job);
                             }};
    EXPECT_THAT([&] { RunPipeline(pool, stages); }, ThrowsWith("job 100")) << failing_stage;
    EXPECT_EQ(written, Iota(100)) << failing_stage;
  }
}

TEST(Pipeline, AFailureEndsAReadThatWouldWaitForEver) {
  ThreadPool pool(2);
  std::atomic<int> reads = 0;
  const auto read = [&](int&) {
    if (reads++ == 0) return true;
    while (true) LeaveFailedPipeline();
  };
  const auto work = [&](int&, int) {
    while (reads < 2) std::this_thread::yield();
    throw std::runtime_error("bad job");
  };
  EXPECT_THAT([&] { RunPipeline<int>(pool, {read, work, [](int&) {}}); }, ThrowsWith("bad job"));
}

TEST(ThreadPool, StartsAndStopsManyTimes) {
  std::atomic<int> calls = 0;
  for (int round = 0; round < 300; ++round) {
    ThreadPool pool(3);
    if (round % 2 == 0) pool.RunOnAll([&](int) { ++calls; });
  }
  EXPECT_EQ(calls, 450);
}

using Resources = test::Sandbox;

TEST_F(Resources, TheTightestAncestorLimitsAVersion2Group) {
  Write("proc/self/cgroup", "0::/jobs/nightly\n");
  Write("sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
  Write("sys/fs/cgroup/jobs/memory.max", "max\n");
  Write("sys/fs/cgroup/jobs/nightly/cpu.max", "max 100000\n");
  Write("sys/fs/cgroup/jobs/nightly/memory.max", "1000000\n");
  const CgroupLimits limits = ReadCgroupLimits(Path(""));
  EXPECT_EQ(limits.cpus, 1.5);
  EXPECT_EQ(limits.free_bytes, 1e6);
}

TEST_F(Resources, ReadsVersion1Groups) {
  Write("proc/self/cgroup", "4:cpu,cpuacct:/box\n3:memory:/box\n");
  Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_quota_us", "300000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits = ReadCgroupLimits(Path(""));
  EXPECT_EQ(limits.cpus, 3);
  EXPECT_EQ(limits.free_bytes, std::nullopt);
}

TEST_F(Resources, CountsTheMemoryOfEveryProcessInAGroup) {
  Write("proc/self/cgroup", "0::/job/step\n");
  Write("sys/fs/cgroup/job/memory.max", "1000\n");
  Write("sys/fs/cgroup/job/memory.stat", "anon 600\nfile 300\nshmem 100\nanon_thp 50\n");
  Write("sys/fs/cgroup/job/step/memory.max", "500\n");
  Write("sys/fs/cgroup/job/step/memory.stat", "anon 100\n");
  EXPECT_EQ(ReadCgroupLimits(Path("")).free_bytes, 300);
}

TEST(ShareOfCpus, DividesOnlyTheCpusThatProcessesHaveInCommon) {
  if (ReadCgroupLimits().cpus) GTEST_SKIP() << "may not use all the CPUs";
  const auto mask = [](int first, int count) {
    cpu_set_t cpus{};
    for (int cpu = first; cpu < first + count; ++cpu) CPU_SET(cpu, &cpus);
    return cpus;
  };
  EXPECT_EQ(ShareOfCpus(mask(0, 8), std::vector(4, mask(0, 8))), 2);
  EXPECT_EQ(ShareOfCpus(mask(0, 9), std::vector(3, mask(0, 9))), 3);
  EXPECT_EQ(ShareOfCpus(mask(0, 8), std::vector{mask(0, 8), mask(8, 8)}), 8);
  EXPECT_EQ(ShareOfCpus(mask(0, 2), std::vector(4, mask(0, 2))), 1);
}

TEST_F(Resources, RefusesWhatCannotFit) {
  EXPECT_NO_THROW(RequireMemory(1000, "a little"));
  EXPECT_THAT([] { RequireMemory(4e18, "a lot"); }, ThrowsWith("a lot would need 4000000000.0 GB"));
}

TEST(ForOwnFirst, RunsEveryIndexOnce) {
  for (const int threads : {1, 3, 16}) {
    ThreadPool pool(threads);
    for (const size_t count : {0, 1, 2, 100}) {
      std::vector<std::atomic<int>> runs(count);
      pool.ForOwnFirst(count, [&](size_t index, int /*worker*/) { ++runs[index]; });
      for (const std::atomic<int>& times : runs) EXPECT_EQ(times, 1);
    }
  }
}

}  // namespace
}  // namespace latent::parallel
