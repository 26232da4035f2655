// The files that a job reads, and the one walk of a folder that is given as an input.
#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lib/data/error_counter.h"
#include "lib/data/shard.h"
#include "lib/io/context.h"

namespace latent::data {

bool IsFolder(const std::string& path);
// For an output, which may not exist yet.
inline bool NamesFolder(const std::string& path) { return path.ends_with('/') || IsFolder(path); }

using FileIdentity = std::pair<dev_t, ino_t>;

// Sorted paths within a folder, at any depth, without the hidden ones or Hadoop's marker _SUCCESS.
// Symbolic links are followed, unless they lead to what is listed anyway. A broken link, and a
// folder that cannot be read, are listed as files, so that opening them fails.
struct FolderContents {
  std::vector<std::string> files;
  std::vector<FileIdentity> identities;  // Of the files, and of the folders that were entered.
};
FolderContents ListFolder(const std::string& folder);

// The files of ListFolder, unless the context has them. An empty folder is a DataError.
std::vector<std::string> FilesOfFolder(const std::string& folder, const io::Context& context);

struct InputFile {
  std::string path;
  std::string name;  // The path below the folder that was given, or else the DisplayName.
  bool is_in_folder = false;
  Overlap overlap;   // The shard's part of the file,
  double bytes = 0;  // and the stored size of that.
};

struct InputList {
  std::vector<InputFile> files;     // The files of all shards, in order.
  std::optional<double> bytes = 0;  // The shard's total, which is unknown if an input is a pipe.
};

// Puts each folder's files in its place. An empty folder, or a path that cannot be opened, is an
// error now, so that a typo in the last does not waste the run.
InputList ListInputs(std::span<const std::string> paths, const ErrorPolicy& errors, Shard shard,
                     const io::Context& context);

}  // namespace latent::data
