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

std::optional<data::FileIdentity> Identify(const std::string& path, int standard_stream) {
  struct stat status {};
  const int result =
      path == io::kStandardStream ? fstat(standard_stream, &status) : stat(path.c_str(), &status);
  if (result != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

std::optional<data::FileIdentity> IdentifyFile(const std::string& path) {
  return Identify(path, STDIN_FILENO);
}

fs::path PlaceOf(const std::string& output) {
  std::error_code ignored;
  return output == io::kStandardStream
             ? fs::path(output)
             : fs::weakly_canonical(fs::absolute(output, ignored), ignored);
}

void FileClaims::AddInput(const std::string& path) {
  if (path == io::kStandardStream && std::exchange(reads_standard_input_, true)) {
    throw UsageError("only one input can come from standard input");
  }
  unidentified_.push_back(path);
}

void FileClaims::RemoveInput(const std::string& path) {
  IdentifyInputs();
  const auto input = std::ranges::find_if(inputs_, [&](auto& each) { return each.first == path; });
  if (input != inputs_.end()) inputs_.erase(input);
}

void FileClaims::IdentifyInputs() {
  for (const std::string& input : std::exchange(unidentified_, {})) {
    if (data::IsFolder(input)) {
      data::FolderContents contents = data::ListFolder(input);
      inputs_.emplace_back(input, std::move(contents.identities));
      context_->listed_folders[input] = std::move(contents.files);
    } else if (const auto identity = Identify(input, STDIN_FILENO)) {
      inputs_.push_back({input, {*identity}});
    }
  }
}

void FileClaims::AddOutput(const std::string& path) {
  const bool standard = path == io::kStandardStream;
  std::error_code ignored;
  const fs::path place = PlaceOf(path);
  const auto file = Identify(path, STDOUT_FILENO);
  if ((!output_names_.insert(place).second && !fs::is_character_file(path, ignored)) ||
      (file && !output_files_.insert(*file).second)) {
    throw UsageError(fmt::format("{}: is named for two outputs", standard ? "stdout" : path));
  }

  // A new file would be read by the next run, so its folder counts in its place.
  const bool is_new =
      !standard && !fs::exists(path, ignored) && !place.filename().string().starts_with('.');
  const auto read = is_new ? Identify(place.parent_path(), STDOUT_FILENO) : file;
  if (!read) return;
  IdentifyInputs();
  const auto input = std::ranges::find_if(
      inputs_, [&](const auto& each) { return std::ranges::count(each.second, *read) > 0; });
  if (input == inputs_.end()) return;
  if (data::IsFolder(input->first)) {
    throw UsageError(fmt::format("{}: is a directory that holds the output; write that elsewhere",
                                 input->first));
  }
  throw UsageError(
      fmt::format("{}: is both an input and the output", standard ? input->first : path));
}

}  // namespace latent::cli
