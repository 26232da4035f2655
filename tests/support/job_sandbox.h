// Every way in which a tool writes files, as a table, and a sandbox that runs one row of it.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/sandbox.h"

namespace latent::test {

struct Job {
  std::string name;
  // One program, which writes into out/. If it writes several files, they all differ with $n.
  std::string command;
  // For a job whose bytes vary with the threads: a script that fails if the model in out/ is poor.
  std::string judge;

  bool ignores_threads() const { return judge.empty(); }
};

inline std::ostream& operator<<(std::ostream& stream, const Job& job) { return stream << job.name; }

const std::vector<Job>& Jobs();
std::vector<Job> JobsWithSeveralFiles();

// The contents of a folder's files, by name.
using Snapshot = std::map<std::string, std::string>;

class JobSandbox : public Sandbox, public testing::WithParamInterface<Job> {
 protected:
  // Makes the inputs that the job names, from about this many lines of text.
  void Prepare(size_t lines) const;

  // The job as a line of script. `wrapper` is a command that runs another, such as strace.
  static std::string Command(std::string_view wrapper = "", int threads = 1, int n = 1);
  // What an undisturbed run writes into an empty out/.
  Snapshot Result(int threads = 1, int n = 1) const;

  Snapshot Look() const;
  // Leaves in out/ nothing but a short file under each of these names, and returns them.
  Snapshot PutPrevious(const Snapshot& names) const;
};

}  // namespace latent::test
