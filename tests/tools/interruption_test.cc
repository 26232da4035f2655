// Whatever stops a tool that is writing, and whoever else writes there, the files are whole.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/job_sandbox.h"
#include "tests/support/system_calls.h"

namespace latent {
namespace {

using test::Snapshot;
using test::Strace;

class Saving : public test::JobSandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("strace")) GTEST_SKIP() << "needs strace";
    if (Shell(Strace() + "true").status != 0) GTEST_SKIP() << "may not trace a process";
    Prepare(400);
    const auto start = std::chrono::steady_clock::now();
    result = Result();
    run_time = std::chrono::steady_clock::now() - start;
    previous = PutPrevious(result);
    ASSERT_FALSE(result.empty());
  }

  void ExpectFailureToChangeNothing(const std::string& script, const std::string& cause) const {
    PutPrevious(result);
    const test::Outcome outcome = Shell(script);
    EXPECT_EQ(outcome.status, 1) << script << "\n" << outcome;
    EXPECT_THAT(outcome.err, testing::MatchesRegex("[a-z-]+: out/[^\n]+: " + cause + "\n"));
    Snapshot left = Look();
    left.erase("checkpoint");
    EXPECT_TRUE(left == previous) << script;
  }

  Snapshot result;
  Snapshot previous;
  std::chrono::duration<double> run_time{};
};

class Killing : public Saving {
 protected:
  // Three signals in four come with a system call of the saving, and the others at any time.
  void KillAtRandom(int times) {
    const std::vector<Call> calls = CallsOfSaving();
    ASSERT_FALSE(calls.empty());
    for (int trial = 0; trial < times && !HasFailure(); ++trial) {
      const int signal = std::array{SIGKILL, SIGTERM, SIGINT}[trial % 3];
      PutPrevious(result);
      trial % 4 == 3 ? KillAtAnyTime(signal) : KillAt(calls[random_() % calls.size()], signal);
    }
  }

 private:
  struct Call {
    std::string name;
    int count;  // Of the calls with this name so far.
    bool amid_renames;
  };

  // From the first write on.
  std::vector<Call> CallsOfSaving() const {
    Output(Command(Strace("-e 'trace=/^(write|fsync|close|linkat|rename.*)$'")));
    std::istringstream trace(Read("../trace"));
    std::map<std::string, int> counts;
    std::vector<Call> calls;
    int named_drafts = 0;
    for (std::string line; std::getline(trace, line);) {
      const std::string name = line.substr(0, line.find('('));
      ++counts[name];
      if (counts.contains("write")) calls.push_back({name, counts[name], named_drafts != 0});
      if (name == "linkat") ++named_drafts;
      if (name.starts_with("rename")) --named_drafts;
    }
    return calls;
  }

  void KillAt(const Call& call, int signal) {
    const std::string script = Command(
        Strace(fmt::format("-e inject={}:signal={}:when={}", call.name, signal, call.count)));
    SCOPED_TRACE(script);
    EXPECT_EQ(Shell(script + "; exit $?").status, 128 + signal);
    const bool has_named_drafts = script.find("prlimit") != std::string::npos;
    ExpectWholeFiles(signal != SIGKILL || !(call.amid_renames || has_named_drafts));
  }

  void KillAtAnyTime(int signal) {
    const double seconds = std::uniform_real_distribution(1e-3, run_time.count())(random_);
    const std::string script =
        Command(fmt::format("timeout --foreground --preserve-status -s {} {:f}", signal, seconds),
                GetParam().ignores_threads() ? 3 : 1);
    SCOPED_TRACE(script);
    EXPECT_THAT(Shell(script + "; exit $?").status, testing::AnyOf(0, 128 + signal));
    ExpectWholeFiles(signal != SIGKILL);
  }

  // If it is `orderly`, the files are also all old or all new, and no draft is left.
  void ExpectWholeFiles(bool orderly) const {
    Snapshot left = Look();
    const bool can_resume = left.erase("checkpoint") > 0;
    EXPECT_TRUE(!orderly || left == previous || left == result) << Output("ls -lA out");
    for (const auto& [name, bytes] : result) {
      EXPECT_TRUE(left[name] == bytes || left[name] == previous.at(name)) << name;
    }
    if (!can_resume) return;
    Output("rm -f out/.latent-*; " + Command());
    EXPECT_TRUE(Look() == result);
  }

  std::mt19937 random_{static_cast<uint32_t>(std::hash<std::string>()(GetParam().name))};
};

using SlowKilling = Killing;
using FullDisk = Saving;
using TwoJobs = Saving;
const testing::PrintToStringParamName kByName;
INSTANTIATE_TEST_SUITE_P(Tools, Killing, testing::ValuesIn(test::Jobs()), kByName);
INSTANTIATE_TEST_SUITE_P(Tools, SlowKilling, testing::ValuesIn(test::Jobs()), kByName);
INSTANTIATE_TEST_SUITE_P(Tools, FullDisk, testing::ValuesIn(test::Jobs()), kByName);
INSTANTIATE_TEST_SUITE_P(Tools, TwoJobs, testing::ValuesIn(test::JobsWithSeveralFiles()), kByName);

TEST_P(Killing, LeavesWholeFiles) { KillAtRandom(4); }
TEST_P(SlowKilling, LeavesWholeFiles) { KillAtRandom(100); }

TEST_P(FullDisk, IsNamedAndLeavesThePreviousFiles) {
  size_t largest = 0;
  size_t pages = 0;
  const size_t page = sysconf(_SC_PAGESIZE);
  for (const auto& [name, bytes] : result) {
    largest = std::max(largest, bytes.size());
    pages += (bytes.size() + page - 1) / page;
  }
  // The limit would also cut the message short, if that went straight to a file.
  ExpectFailureToChangeNothing(
      Command(fmt::format("prlimit --fsize={}", largest - 1)) + " 2>&1 | cat >&2",
      "File too large");
  // Some file systems find out only when the last file is synced.
  ExpectFailureToChangeNothing(
      Command(Strace(fmt::format("-e inject=fsync:error=EDQUOT:when={}", result.size()))),
      "Disk quota exceeded");

  if (Shell(fmt::format("{} mount -t tmpfs none out", test::kPrivateMounts)).status != 0) {
    GTEST_SKIP() << "may not mount a small disk";
  }
  Write("on-small-disk", R"(mount -t tmpfs -o size=$1 none out; shift; cp before/* out
                            "$@"; status=$?; cp -r out after; exit $status)");
  for (const size_t free_pages : {size_t{0}, pages - 1}) {
    const std::string on_small_disk = fmt::format("{} bash on-small-disk {}", test::kPrivateMounts,
                                                  (previous.size() + free_pages) * page);
    ExpectFailureToChangeNothing("cp -r out before; " + Command(on_small_disk) +
                                     "; status=$?; rm -r out before; mv after out; exit $status",
                                 "No space left on device");
  }
}

// The second job does all of its work while the first pauses after its first rename.
TEST_P(TwoJobs, NeverMixTheirFiles) {
  const Snapshot second = Result(1, 2);
  PutPrevious({});
  Output(fmt::format(R"({} &
                        until [[ $(ls out) ]] || ! kill -0 $!; do sleep 0.01; done
                        {}; wait $!)",
                     Command(Strace("-e inject=/^rename:delay_exit=500ms:when=1")),
                     Command("", 1, 2)));
  EXPECT_TRUE(Look() == second);
  EXPECT_FALSE(second == result);
}

}  // namespace
}  // namespace latent
