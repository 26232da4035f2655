#include "lib/io/pending_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <random>
#include <utility>

namespace latent::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kDefaultMode = 0666;

// The paths for RemoveDrafts, in a form that needs no lock.
std::array<std::atomic<const char*>, 1 << 16> drafts;

// Keeps RemoveDrafts from missing a draft that another thread is just now giving its name.
std::atomic<int> drafts_being_named = 0;
std::atomic<bool> dying = false;

class NamingDraft {
 public:
  NamingDraft() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old_mask_);  // A handler on this thread would wait for ever.
    ++drafts_being_named;
    if (!dying) return;
    --drafts_being_named;
    while (true) pause();
  }
  ~NamingDraft() {
    --drafts_being_named;
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  }
  NamingDraft(const NamingDraft&) = delete;
  NamingDraft& operator=(const NamingDraft&) = delete;

 private:
  sigset_t old_mask_{};
};

bool ReplaceDraftEntry(const char* old_entry, const char* new_entry) {
  for (std::atomic<const char*>& entry : drafts) {
    const char* expected = old_entry;
    if (entry == expected && entry.compare_exchange_strong(expected, new_entry)) return true;
  }
  return false;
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
  if (!ReplaceDraftEntry(nullptr, draft_path_.c_str())) {
    throw IoError(path, fmt::format("cannot write more than {} files at once", drafts.size()));
  }
  int fd = draft == Draft::kNamed ? -1 : OpenUnnamed(FolderOf(target_));
  unnamed_ = fd >= 0;
  if (!unnamed_) {
    const NamingDraft naming;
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

Descriptor& PendingFile::descriptor() {
  if (descriptor_.fd() < 0) {
    descriptor_ = Descriptor(open(draft_path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC),
                             descriptor_.name(), "write");
  }
  return descriptor_;
}

void PendingFile::Seal() {
  if (std::exchange(sealed_, true)) return;
  Descriptor& draft = descriptor();
  if (fsync(draft.fd()) != 0 && errno != EINVAL) throw IoError::FromErrno(draft.name(), "write");
  if (const NamingDraft naming; unnamed_ && linkat(AT_FDCWD, LinkTo(draft.fd()).c_str(), AT_FDCWD,
                                                   draft_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    throw IoError::FromErrno(draft.name(), "create");
  }
  draft.Close();
}

void PendingFile::Publish() {
  if (std::rename(draft_path_.c_str(), target_.c_str()) != 0) {
    throw IoError::FromErrno(descriptor_.name(), "replace");
  }
}

void PendingFile::Commit() {
  Seal();
  Publish();
  SyncFolder(FolderOf(target_));
}

void SyncFolder(const fs::path& folder) {
  if (const int fd = open(folder.c_str(), O_RDONLY | O_CLOEXEC); fd >= 0) {
    fsync(fd);
    close(fd);
  }
}

void RemoveDrafts() {
  dying = true;
  while (drafts_being_named > 0) sched_yield();
  for (const std::atomic<const char*>& entry : drafts) {
    if (const char* path = entry) unlink(path);
  }
}

}  // namespace latent::io
