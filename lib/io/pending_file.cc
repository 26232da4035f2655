#include "lib/io/pending_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <random>
#include <set>
#include <thread>
#include <utility>

#ifndef STATX_ATTR_MOUNT_ROOT  // The wheels are built with headers older than this attribute.
#define STATX_ATTR_MOUNT_ROOT 0x2000
#endif

namespace latent::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kDefaultMode = 0666;
constexpr mode_t kPrivateMode = 0600;

// Unlike fs::canonical, this also follows a link whose target does not exist yet.
fs::path FollowLinks(const std::string& path) {
  constexpr int kMaxLinks = 40;
  fs::path target = path;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(target, ignored); ++links) {
    if (links == kMaxLinks) throw IoError(path, "cannot create: symbolic links form a loop");
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

fs::path DraftPath(const fs::path& target, bool is_exclusive) {
  std::random_device random;
  const uint64_t number = is_exclusive ? std::hash<std::string>()(target.filename())
                                       : uint64_t{random()} << 32 | random();
  return FolderOf(target) / fmt::format(".latent-{:016x}.tmp", number);
}

// Returns -1 if the file system has no unnamed files, or if there is no /proc to name one through.
int OpenUnnamed(const fs::path& folder) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kDefaultMode);
}

Descriptor OpenIfPossible(const fs::path& path, int flags) {
  const int fd = open(path.c_str(), flags | O_CLOEXEC);
  return fd < 0 ? Descriptor() : Descriptor(fd, path);
}

// Not every file system has owners and modes, and only root may give a file away. Rights that were
// one group's never go to another, nor do those of an access list go to the whole group.
void CopyAccess(const fs::path& from, const struct stat& status, const Descriptor& to) {
  constexpr const char* kAccessList = "system.posix_acl_access";
  const int fd = to.fd();
  const bool group_kept =
      fchown(fd, status.st_uid, status.st_gid) == 0 || fchown(fd, geteuid(), status.st_gid) == 0;
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(from.c_str(), kAccessList, list.data(), list.size());
  if (size < 0) {
    fremovexattr(fd, kAccessList);  // That of the folder, which the old file did not have.
  } else if (fsetxattr(fd, kAccessList, list.data(), size, 0) != 0) {
    throw IoError::FromErrno(to.name(), "keep its access list");
  }
  const mode_t withheld = group_kept ? 0 : S_IRWXG & ~((status.st_mode & S_IRWXO) << 3);
  fchmod(fd, status.st_mode & ACCESSPERMS & ~withheld);
}

// No file can be renamed over a mount point, which is what a container makes of a single file.
bool IsMountPoint(const fs::path& path) {
  struct statx status {};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

// Keeps other jobs out until the result is closed. flock would wait for ever under flock(1), and a
// folder takes no other exclusive lock, so we take a shared one and back off if we are not alone.
Descriptor LockFolder(const fs::path& path) {
  for (std::random_device random;;) {
    std::chrono::microseconds delay(random() % 2000);
    {
      Descriptor folder = OpenIfPossible(path, O_RDONLY);
      struct flock shared {
        .l_type = F_RDLCK
      };
      struct flock rival {
        .l_type = F_WRLCK
      };
      const bool has_locks = fcntl(folder.fd(), F_OFD_SETLK, &shared) == 0 &&
                             fcntl(folder.fd(), F_OFD_GETLK, &rival) == 0;
      if (!has_locks || rival.l_type == F_UNLCK) return folder;
    }
    std::this_thread::sleep_for(delay);
  }
}

}  // namespace

PendingFile::PendingFile(const std::string& path, Draft draft)
    : target_(FollowLinks(path)), draft_(DraftPath(target_, draft.is_exclusive)) {
  if (draft.is_exclusive) unlink(draft_.path());
  struct stat replaced {};
  const bool replacing = stat(target_.c_str(), &replaced) == 0;
  if (replacing ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT || !target_.has_filename()) {
    throw IoError::FromErrno(path, "create");
  }
  if (replacing && IsMountPoint(target_)) {
    throw IoError(path, "is a mounted file, which cannot be replaced; mount its folder instead");
  }
  int fd = draft.is_named ? -1 : OpenUnnamed(FolderOf(target_));
  unnamed_ = fd >= 0;
  if (!unnamed_) {
    const SignalBlocker uninterrupted;
    fd = open(draft_.path(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
              replacing ? kPrivateMode : kDefaultMode);
  }
  descriptor_ = Descriptor(fd, path, "create");
  if (replacing) CopyAccess(target_, replaced, descriptor_);
}

Descriptor& PendingFile::descriptor() {
  if (descriptor_.fd() < 0) {
    descriptor_ = Descriptor(open(draft_.path(), O_WRONLY | O_APPEND | O_CLOEXEC),
                             descriptor_.name(), "write");
  }
  return descriptor_;
}

void PendingFile::Rest() {
  if (!unnamed_ && descriptor_.fd() >= 0) descriptor_.Close();
}

void PendingFile::Seal() {
  const Descriptor& draft = descriptor();
  if (fsync(draft.fd()) != 0 && errno != EINVAL) throw IoError::FromErrno(draft.name(), "write");
  size_ = draft.Status().st_size;
  Rest();
}

void PendingFile::Publish(const std::vector<PendingFile*>& files) {
  // A rename that frees a large file is slow. Holding the old ones puts that off until the end.
  std::vector<Descriptor> replaced;
  std::set<fs::path> folders;
  {
    const Descriptor lock =
        files.size() > 1 ? LockFolder(FolderOf(files[0]->target_)) : Descriptor();
    for (const PendingFile* file : files) {
      if (file->unnamed_) replaced.push_back(OpenIfPossible(file->target_, O_PATH));
      folders.insert(FolderOf(file->target_));
    }
    const SignalBlocker uninterrupted;
    for (PendingFile* file : files) file->NameDraft();  // A full disk can still refuse this.
    for (PendingFile* file : files) file->Rename();
  }
  // Makes the renames survive a power cut. The files are in place either way.
  for (const fs::path& folder : folders) fsync(OpenIfPossible(folder, O_RDONLY).fd());
}

void PendingFile::NameDraft() {
  if (!unnamed_) return;
  const std::string link = fmt::format("/proc/self/fd/{}", descriptor_.fd());
  if (linkat(AT_FDCWD, link.c_str(), AT_FDCWD, draft_.path(), AT_SYMLINK_FOLLOW) != 0) {
    throw IoError::FromErrno(descriptor_.name(), "create");
  }
  descriptor_.Close();
}

void PendingFile::Rename() {
  if (std::rename(draft_.path(), target_.c_str()) != 0) {
    throw IoError::FromErrno(descriptor_.name(), "replace");
  }
  draft_.Keep();
}

}  // namespace latent::io
