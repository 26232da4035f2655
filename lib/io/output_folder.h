// A folder for outputs, and how many of them may be open at once.
#pragma once

#include <cstddef>
#include <list>
#include <string>

#include "lib/io/temp_path.h"

namespace latent::io {

// Creates the folder and any above it. Those that are new go again if they are left empty.
class OutputFolder {
 public:
  explicit OutputFolder(const std::string& folder);

  // Leaves even an empty folder in place.
  void Keep();

 private:
  std::list<TempPath> new_folders_;  // Innermost first.
};

// Throws an IoError if something other than a regular file has the path of an output in a folder.
void RequireRegularOrAbsent(const std::string& path);

// Drafts beyond so many must have names, so that they can be closed between writes.
size_t MaxUnnamedDrafts();

}  // namespace latent::io
