// The one walk of a folder that is given as an input.
#pragma once

#include <string>
#include <vector>

namespace latent::data {

bool IsFolder(const std::string& path);

// Sorted paths within a folder, at any depth, without the hidden ones or Hadoop's marker _SUCCESS.
// Symbolic links are followed, unless they lead to what is listed anyway. A broken link, and a
// folder that cannot be read, are listed as files, so that opening them fails.
struct FolderContents {
  std::vector<std::string> files;
  std::vector<std::string> folders;
};
FolderContents ListFolder(const std::string& folder);

}  // namespace latent::data
