#include "lib/io/pending_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <random>

namespace latent::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kDefaultMode = 0666;

// The paths for RemoveDrafts, in a form that needs no lock.
std::array<std::atomic<const char*>, 4096> drafts;

void ReplaceDraftEntry(const char* old_entry, const char* new_entry) {
  for (std::atomic<const char*>& entry : drafts) {
    const char* expected = old_entry;
    if (entry.compare_exchange_strong(expected, new_entry)) return;
  }
}

// Unlike fs::canonical, this also follows a link whose target does not exist yet.
fs::path FollowLinks(const std::string& path) {
  constexpr int kMostLinks = 40;
  fs::path target = path;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(target, ignored); ++links) {
    if (links == kMostLinks) throw IoError(path, "cannot create: symbolic links form a loop");
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string LinkTo(int fd) { return fmt::format("/proc/self/fd/{}", fd); }

// Returns -1 if the file system has no unnamed files, or if there is no /proc to name one through.
int OpenUnnamed(const fs::path& folder) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kDefaultMode);
}

}  // namespace

PendingFile::PendingFile(const std::string& path, Draft draft) : target_(FollowLinks(path)) {
  struct stat replaced {};
  const bool replacing = stat(target_.c_str(), &replaced) == 0;
  if (replacing ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT || !target_.has_filename()) {
    throw IoError::FromErrno(path, "create");
  }

  std::random_device random;
  draft_path_ = FolderOf(target_) / fmt::format(".latent-{:08x}{:08x}.tmp", random(), random());
  int fd = draft == Draft::kNamed ? -1 : OpenUnnamed(FolderOf(target_));
  unnamed_ = fd >= 0;
  ReplaceDraftEntry(nullptr, draft_path_.c_str());
  if (!unnamed_) {
    fd = open(draft_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kDefaultMode);
  }
  if (fd < 0) ReplaceDraftEntry(draft_path_.c_str(), nullptr);
  descriptor_ = Descriptor(fd, path, "create");
  if (replacing) fchmod(fd, replaced.st_mode & ACCESSPERMS);  // Not every file system has modes.
}

PendingFile::~PendingFile() {
  unlink(draft_path_.c_str());  // Already gone after a commit.
  ReplaceDraftEntry(draft_path_.c_str(), nullptr);
}

void PendingFile::Commit() {
  const std::string& name = descriptor_.name();
  if (fsync(descriptor_.fd()) != 0 && errno != EINVAL) throw IoError::FromErrno(name, "write");
  if (unnamed_ && linkat(AT_FDCWD, LinkTo(descriptor_.fd()).c_str(), AT_FDCWD, draft_path_.c_str(),
                         AT_SYMLINK_FOLLOW) != 0) {
    throw IoError::FromErrno(name, "create");
  }
  descriptor_.Close();
  if (std::rename(draft_path_.c_str(), target_.c_str()) != 0) {
    throw IoError::FromErrno(name, "replace");
  }

  // Makes the rename survive a power cut. The file is in place either way, so this cannot fail.
  if (const int folder = open(FolderOf(target_).c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

void RemoveDrafts() {
  for (const std::atomic<const char*>& entry : drafts) {
    if (const char* path = entry) unlink(path);
  }
}

}  // namespace latent::io
