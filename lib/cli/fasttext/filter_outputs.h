// Where ft-filter writes: to files or pipes for one input, and otherwise to trees of shards.
#pragma once

#include <string>

#include "lib/cli/command.h"
#include "lib/fasttext/files/filter_job.h"

namespace latent::cli {

class FilterOutputs {
 public:
  // Declares -o, --rejects, --include and --overwrite.
  explicit FilterOutputs(Command& command);

  // For use inside Command::Run. Does the job, and commits all its outputs.
  void Filter(fasttext::FilterOptions options);

 private:
  bool IsTree(const fasttext::FilterOptions& options) const;
  fasttext::FilterTotals ToTree(const fasttext::FilterOptions& options);
  fasttext::FilterTotals ToFiles(fasttext::FilterOptions& options);

  Command& command_;
  data::MirrorOptions paths_;
  data::RecordOutputs files_;
  std::vector<io::PendingFile*> drafts_;
};

}  // namespace latent::cli
