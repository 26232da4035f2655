// The plan of a job whose outputs mirror its input files, in one tree for the kept records and
// perhaps one for the rejects.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/data/context.h"
#include "lib/data/output_tree.h"
#include "lib/data/record.h"

namespace latent::data {

struct MirrorOptions {
  std::string kept;
  std::string rejects;  // May be empty.
  // If there are any, a folder's file is an input only if its path below the folder matches one.
  std::vector<std::string> patterns;
  // Allows files to be replaced that no run wrote, or that were made of other inputs.
  bool overwrite = false;
};

struct MirrorInput {
  std::string path;
  std::string name;  // Of its outputs, below their folders.
  uint64_t bytes;
};

class Mirror {
 public:
  // Creates the trees. Throws an OptionError if they overlap each other or an input, if two inputs
  // would have one output, or if a tree has orphans that may not be overwritten. Those are the
  // outputs of files that the input folders no longer have.
  Mirror(const RecordInputs& inputs, MirrorOptions options, Context& context);

  // The files of the inputs' `shard`, in the order in which to start them.
  std::span<const MirrorInput> inputs() const { return inputs_; }
  // That of the kept records, and then any of the rejects.
  std::span<const OutputTree> trees() const { return trees_; }
  bool has_rejects() const { return trees_.size() > 1; }
  bool overwrites() const { return options_.overwrite; }

  // Whether a shard's output may have this path.
  bool MayWrite(const std::string& path) const;

  void RemoveOrphans() const;

 private:
  void RefuseOverlaps(std::span<const std::string> paths) const;
  void NameInputs(std::span<const std::string> paths, const io::Context& context);
  void FindOrphans();
  void TakeShare(Shard shard, int threads);

  MirrorOptions options_;
  std::vector<OutputTree> trees_;
  std::vector<MirrorInput> inputs_;
  std::vector<uint64_t> keys_;  // Sorted; of all the files, whether this run reads them or not.
  std::vector<std::pair<const OutputTree*, std::filesystem::path>> orphans_;  // Their receipts.
};

}  // namespace latent::data
