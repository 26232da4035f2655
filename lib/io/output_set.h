// Thousands of output files at once, under any limit on open files. None takes its place until
// all have been written.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lib/io/pending_file.h"

namespace latent::io {

class OutputSet {
 public:
  // The files, which are compressed if their names say so, all lie in `folder`. It is created if
  // need be.
  OutputSet(std::string folder, const std::vector<std::string>& names);
  ~OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;

  size_t size() const { return files_.size(); }
  const std::string& path(size_t file) const { return files_[file].path; }

  void Write(size_t file, std::string_view bytes);

  // A file that got nothing is not created. These are the older files that have such a name.
  std::vector<std::string> LeftOvers() const;

  void Commit();

 private:
  struct File {
    std::string path;
    std::string buffer;
    std::unique_ptr<PendingFile> draft;  // Closed between writes.
  };

  void Drain(File& file);

  std::string folder_;
  std::vector<std::string> new_folders_;  // Innermost first. They go again unless we commit.
  std::vector<File> files_;
  size_t buffered_bytes_ = 0;
};

}  // namespace latent::io
