#include "lib/cli/file_claims.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "lib/cli/flag.h"
#include "lib/io/input.h"

namespace latent::cli {
namespace {

namespace fs = std::filesystem;

// The device and inode of a regular file or a folder, whatever it is called.
std::optional<std::pair<dev_t, ino_t>> Identify(const std::string& path, int standard_stream) {
  struct stat status {};
  const int result =
      path == io::kStandardStream ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
  if (result != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

// Itself, or at any depth. Hidden files and folders do not count, since no tool reads them.
bool FolderHolds(const std::string& input, std::pair<dev_t, ino_t> wanted) {
  if (Identify(input, STDIN_FILENO) == wanted) return true;
  std::error_code unreadable;  // Not a folder, or else for its reader to report.
  for (fs::recursive_directory_iterator
           entry(input, fs::directory_options::follow_directory_symlink, unreadable),
       end;
       entry != end; entry.increment(unreadable)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (Identify(entry->path(), STDIN_FILENO) == wanted) {
      return true;
    }
  }
  return false;
}

}  // namespace

void FileClaims::AddInput(const std::string& path) {
  if (path == io::kStandardStream && std::ranges::count(inputs_, path) > 0) {
    throw UsageError("only one input can come from standard input");
  }
  inputs_.push_back(path);
}

void FileClaims::AddOutput(const std::string& path) {
  const bool standard = path == io::kStandardStream;
  for (const std::string ending : {".xz", ".lz4", ".zip"}) {
    if (path.ends_with(ending))
      throw UsageError(fmt::format("{}: cannot write {}; use .gz, .bz2 or .zst", path, ending));
  }
  std::error_code ignored;
  const fs::path place = fs::weakly_canonical(fs::absolute(path), ignored);
  if (!outputs_.insert(place).second && !fs::is_character_file(path, ignored)) {
    throw UsageError(fmt::format("{}: is named for two outputs", path));
  }
  // A new file would be read by the next run, so its folder counts in its place.
  const auto output = Identify(path, STDOUT_FILENO);
  const bool is_new =
      !standard && !fs::exists(path, ignored) && !place.filename().string().starts_with('.');
  const auto held = is_new ? Identify(place.parent_path(), STDOUT_FILENO) : output;
  for (const std::string& input : inputs_) {
    if (output && Identify(input, STDIN_FILENO) == output) {
      throw UsageError(fmt::format("{}: is both an input and the output", standard ? input : path));
    }
    if (held && FolderHolds(input, *held)) {
      throw UsageError(
          fmt::format("{}: is a directory that holds the output; write that elsewhere", input));
    }
  }
}

}  // namespace latent::cli
