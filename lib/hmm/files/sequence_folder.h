// A folder with a file for each sequence, as Mahout's tools write.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "formats/hmm/sequences/sequence.h"
#include "lib/io/output.h"
#include "lib/io/output_folder.h"

namespace latent::hmm {

// No file takes its place before Commit.
class SequenceFolder {
 public:
  // `claim` sees each path before its file is opened, and may refuse it.
  SequenceFolder(const std::string& folder, std::function<void(const std::string&)> claim,
                 io::Context& context);

  // Starts the next file. A name that has come before is a JobError.
  void Open(const formats::SequenceName& name);
  void Write(std::string_view bytes) { files_.back().Write(bytes); }
  void Commit();

 private:
  void FinishLast();

  std::string path_;
  io::OutputFolder folder_;
  std::function<void(const std::string&)> claim_;
  io::Context& context_;
  std::unordered_set<std::string> names_;
  std::deque<io::Output> files_;
  std::vector<io::PendingFile*> drafts_;
};

}  // namespace latent::hmm
