#include "lib/io/output_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "lib/io/descriptor.h"

namespace latent::io {

OutputFolder::OutputFolder(const std::string& folder) {
  std::filesystem::path path;
  for (const std::filesystem::path& part : std::filesystem::path(folder)) {
    path /= part;
    const SignalBlocker uninterrupted;
    if (mkdir(path.c_str(), ACCESSPERMS) == 0) {
      new_folders_.emplace_front(path);
    } else if (errno != EEXIST) {
      throw IoError::FromErrno(folder, "create the directory");
    }
  }
  if (access((path / ".").c_str(), W_OK) != 0) throw IoError::FromErrno(folder, "write");
}

void OutputFolder::Keep() {
  for (TempPath& folder : new_folders_) folder.Keep();
}

void RequireRegularOrAbsent(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (exists(status) && !is_regular_file(status))
    throw IoError(path, "is in the way, and is not a regular file");
}

// Each takes a second descriptor when it is published, and half of the limit is left for others.
size_t MaxUnnamedDrafts() { return std::max(0L, sysconf(_SC_OPEN_MAX)) / 4; }

}  // namespace latent::io
