// The totals and the outcome of a run, for --stats and for -v. docs/nightly.md describes the JSON.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/description.h"
#include "formats/json_writer.h"
#include "lib/cli/console.h"
#include "lib/cli/file_claims.h"
#include "lib/cli/outcome.h"
#include "lib/data/totals.h"
#include "lib/io/input.h"
#include "lib/io/output.h"

namespace latent::cli {

// For latent-info. Any other input is only peeked at.
std::optional<formats::Description> DescribeReport(io::Input& input);

// A regular file says "unfinished" from Open to Finish, so that a run which is killed does not
// leave last night's success in place. Only a success replaces a file that is not a report: after
// `--stats model.json data.txt`, which lacks a value, the model must still be there.
class RunReport {
 public:
  explicit RunReport(std::string tool) : tool_(std::move(tool)) {}

  const std::string& path() const { return path_; }  // Empty if no file is to be written.
  bool IsAt(const std::string& output) const;

  // Where the report goes if the command line is refused.
  void set_path(std::string path) {
    if (!is_withdrawn_) path_ = std::move(path);
  }
  // For a tool that may create the report's folder, and calls Open once it has.
  void AllowNewFolder() { allows_new_folder_ = true; }

  // Claims the file, and opens it.
  void Begin(const std::string& path, FileClaims& claims);
  void Open();
  void Extend(formats::JsonMembers members) { extension_ = std::move(members); }
  void Finish(const Outcome& outcome, data::Totals totals, Console& console);

  // No file is written, and any that says "unfinished" is removed.
  void Withdraw();
  // The same, and the UsageError that another output has its path.
  [[noreturn]] void RefuseClash();

 private:
  struct Cost {
    double seconds = 0;
    double cpu_seconds = 0;
    uint64_t peak_bytes = 0;
  };

  Cost MeasureCost() const;
  bool IsExpendable();
  std::string Json(const std::optional<Outcome>& outcome, const data::Totals& totals, Cost cost,
                   const std::vector<std::string>& warnings) const;

  std::string tool_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string path_;
  bool allows_new_folder_ = false;
  bool has_begun_ = false;
  bool is_marked_ = false;
  bool is_withdrawn_ = false;
  formats::JsonMembers extension_;
  io::Context context_;  // The job's own would refuse to write once an input has changed.
  std::optional<io::Output> output_;
};

}  // namespace latent::cli
