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
  enum class TempFileKind { kUnnamedIfPossible, kNamed };

  // A symbolic link is followed. A file that is replaced keeps its permissions and access list, and
  // its owner and group where we may set them.
  explicit PendingFile(const std::string& path,
                       TempFileKind draft = TempFileKind::kUnnamedIfPossible);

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
  bool unnamed_ = false;
  Descriptor descriptor_;
};

}  // namespace latent::io
