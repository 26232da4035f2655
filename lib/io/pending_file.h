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

  Descriptor& descriptor() { return descriptor_; }

  // Syncs, closes and renames.
  void Commit();

 private:
  std::filesystem::path target_;
  std::string draft_path_;  // Where the draft is, or will be just before the rename.
  bool unnamed_ = false;
  Descriptor descriptor_;
};

// Unlinks the named drafts of all PendingFiles. Safe in a signal handler.
void RemoveDrafts();

}  // namespace latent::io
