// Files that take their places whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/io/descriptor.h"
#include "lib/io/temp_path.h"

namespace latent::io {

// The temporary file is discarded unless it is published.
class PendingFile {
 public:
  // An unnamed file leaves nothing behind even after SIGKILL. Where the file system has none, as on
  // NFS, the draft is a hidden file beside the target.
  struct Draft {
    bool is_named = false;  // In any case, so that it can Rest.
    // No other job can be writing the target. The draft's name then follows from the target's, and
    // what a killed job left under that name is removed.
    bool is_exclusive = false;
  };

  // A symbolic link is followed. A file that is replaced keeps its permissions and access list, and
  // its owner and group where we may set them.
  PendingFile(const std::string& path, Draft draft);

  const std::string& name() const { return descriptor_.name(); }
  uint64_t size() const { return size_; }  // Once it is sealed.

  Descriptor& descriptor();
  // Closes a named draft until it is next needed.
  void Rest();
  // Syncs the draft, which is then complete.
  void Seal();

  // Renames the sealed drafts, in order. No signal but SIGKILL can separate them, and nor can
  // another job that publishes the same files.
  static void Publish(const std::vector<PendingFile*>& files);

 private:
  void NameDraft();
  void Rename();

  std::filesystem::path target_;
  TempPath draft_;  // Where the draft is, or will be just before the rename.
  uint64_t size_ = 0;
  bool unnamed_ = false;
  Descriptor descriptor_;
};

}  // namespace latent::io
