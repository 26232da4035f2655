// A scratch folder in which a test writes files and runs the real executables through a shell.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/context.h"

namespace latent::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A file of the source tree, such as "docs/examples/weather.json".
std::string SourcePath(std::string_view relative);
// A file of the build tree, such as "bin".
std::string BuildPath(std::string_view relative);

class Sandbox : public testing::Test {
 protected:
  Sandbox();
  ~Sandbox() override;

  std::string Path(std::string_view name) const { return folder_ / "files" / name; }
  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view contents) const;
  std::string Read(std::string_view name) const;
  // The sorted names of all the files in the folder, hidden ones included.
  std::vector<std::string> Files() const;

  // Runs a bash script in the folder, with pipefail and with our tools first on the PATH.
  Outcome Shell(std::string_view script) const;
  // The standard output of a script that must succeed in silence.
  std::string Output(std::string_view script) const;
  // Whether the script exits with `status`, prints one line that holds `cause` on standard error,
  // and leaves no new file.
  testing::AssertionResult Fails(std::string_view script, std::string_view cause,
                                 int status = 1) const;
  bool HasProgram(std::string_view name) const;

  // The peak resident megabytes of `command`, which reads what `feed` writes and leaves "out".
  double PeakMegabytes(std::string_view feed, std::string_view command) const;
  // Sanitizers multiply the memory in use.
  bool CanMeasureMemory() const;

  // For calls into the library.
  mutable data::Context context;

 private:
  std::filesystem::path folder_;
};

}  // namespace latent::test
