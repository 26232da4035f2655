// Thousands of output files at once, under any limit on open files. None takes its place until
// all have been written.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lib/io/context.h"
#include "lib/io/pending_file.h"
#include "lib/io/temp_path.h"

namespace latent::io {

class OutputSet {
 public:
  // The folder is created if need be, and is removed again unless the set is committed.
  OutputSet(const std::string& folder, Context& context);

  // Names the next file in the folder. The file is compressed if its name says so.
  void Add(const std::string& name);

  size_t size() const { return files_.size(); }
  const std::string& path(size_t file) const { return files_[file].path; }

  void Write(size_t file, std::string_view bytes);

  // A file that gets nothing is not created.
  bool is_written(size_t file) const { return files_[file].draft || !files_[file].buffer.empty(); }

  // For CommitTogether.
  void Finish(std::vector<PendingFile*>& drafts);

 private:
  struct File {
    std::string path;
    std::string buffer;
    std::unique_ptr<PendingFile> draft;
  };

  void Drain(File& file);

  ChangeGuard& guard_;
  std::string folder_;
  std::list<TempPath> new_folders_;  // Innermost first.
  std::vector<File> files_;
  size_t buffered_bytes_ = 0;
  size_t open_drafts_left_;  // The drafts after these have names, and are closed between writes.
};

}  // namespace latent::io
