// A file that takes its place whole or not at all.
#pragma once

#include <filesystem>
#include <string>

#include "lib/io/descriptor.h"

namespace latent::io {

class PendingFile {
 public:
  // An unnamed file leaves no litter even after SIGKILL. Where the file system has none, as on NFS,
  // the draft is a hidden file beside the target.
  enum class Draft { kUnnamedIfPossible, kNamed };

  // A symbolic link is followed, and a file that is replaced keeps its permissions.
  explicit PendingFile(const std::string& path, Draft draft = Draft::kUnnamedIfPossible);
  ~PendingFile();  // Discards the draft, unless committed.
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  // A named draft may be closed between writes; this opens it again.
  Descriptor& descriptor();

  void Seal();     // Syncs and closes the draft.
  void Publish();  // Renames the sealed draft.
  void Commit();   // Both, and SyncFolder.

 private:
  std::filesystem::path target_;
  std::string draft_path_;  // Where the draft is, or will be just before the rename.
  bool unnamed_ = false;
  bool sealed_ = false;
  Descriptor descriptor_;
};

// Makes renames survive a power cut. The files are in place either way, so this cannot fail.
void SyncFolder(const std::filesystem::path& folder);

// Unlinks the named drafts of all PendingFiles. Safe in a signal handler, after which the process
// must end: a thread that goes on to name a draft waits for that.
void RemoveDrafts();

}  // namespace latent::io
