// The files that a command's inputs stand for, and what their sequences are called.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/data/shard.h"
#include "lib/hmm/files/sequence_options.h"

namespace latent::hmm {

struct SequenceFile {
  std::string path;
  std::string name;  // The stem of its sequences' names.
  bool is_in_folder = false;
  data::Overlap overlap;
  std::optional<double> bytes;  // That the shard has of it. A pipe's are unknown.
};

// Lists the files of which the shard has a part. A path that does not exist is an IoError now, so
// that a typo in the last does not waste the run.
std::vector<SequenceFile> ListSequenceFiles(const std::vector<std::string>& paths,
                                            const SequenceOptions& options);

}  // namespace latent::hmm
