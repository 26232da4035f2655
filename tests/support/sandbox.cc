#include "tests/support/sandbox.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "lib/parallel/resources.h"

namespace latent::test {
namespace {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot open " + path.string());
  std::ostringstream contents;
  contents << in.rdbuf();
  return contents.str();
}

void WriteFile(const fs::path& path, std::string_view contents) {
  fs::create_directories(path.parent_path());
  std::ofstream out(path, std::ios::binary);
  if (!(out << contents << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  constexpr size_t kShown = 1000;
  return stream << "status " << outcome.status << "\nstdout: " << outcome.out.substr(0, kShown)
                << "\nstderr: " << outcome.err.substr(0, kShown);
}

std::string SourcePath(std::string_view relative) { return fs::path(LATENT_SOURCE_DIR) / relative; }
std::string BuildPath(std::string_view relative) { return fs::path(LATENT_BUILD_DIR) / relative; }

Sandbox::Sandbox() {
  std::string pattern = fs::temp_directory_path() / "latent-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  folder_ = pattern;
  fs::create_directory(folder_ / "files");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Sandbox::Write(std::string_view name, std::string_view contents) const {
  WriteFile(Path(name), contents);
  return Path(name);
}

std::string Sandbox::Read(std::string_view name) const { return ReadFile(Path(name)); }

std::vector<std::string> Sandbox::Files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(Path(""))) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

Outcome Sandbox::Shell(std::string_view script) const {
  WriteFile(folder_ / "script", script);
  const std::string command = fmt::format(
      "cd '{}' && PATH='{}:{}':\"$PATH\" timeout 240 bash -o pipefail ../script "
      "</dev/null >../out 2>../err",
      Path(""), BuildPath("emulated"), BuildPath("bin"));
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), ReadFile(folder_ / "out"), ReadFile(folder_ / "err")};
}

std::string Sandbox::Output(std::string_view script) const {
  const Outcome outcome = Shell(fmt::format("set -e\n{}", script));
  EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << script << "\n" << outcome;
  return outcome.out;
}

testing::AssertionResult Sandbox::Fails(std::string_view script, std::string_view cause,
                                        int status) const {
  const std::vector<std::string> before = Files();
  const Outcome outcome = Shell(script);
  const bool one_line = std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1;
  if (outcome.status != status || !one_line || outcome.err.find(cause) == std::string::npos) {
    return testing::AssertionFailure() << script << "\n" << outcome;
  }
  if (Files() != before) return testing::AssertionFailure() << script << "\nleft a file behind";
  return testing::AssertionSuccess();
}

bool Sandbox::HasProgram(std::string_view name) const {
  return Shell(fmt::format("command -v {}", name)).status == 0;
}

double Sandbox::PeakMegabytes(std::string_view feed, std::string_view command) const {
  Output(fmt::format("command time -f %M -o peak {} < <(set +e; {}) > out", command, feed));
  return std::stod(Read("peak")) / 1024;
}

bool Sandbox::CanMeasureMemory() const {
  return parallel::PeakResidentBytes() > 0 && Shell("type -P time").status == 0;
}

}  // namespace latent::test
