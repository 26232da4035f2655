// The outputs of one input in a Mirror: whether they are current, and their replacement.
//
// The files of an earlier run are removed first. The receipt then takes its place just before the
// files that it lists. So wherever a run is killed, every output has a receipt that describes it,
// and a shard is finished exactly if all the files of its receipt are there.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/data/digest.h"
#include "lib/data/mirror.h"
#include "lib/data/record_outputs.h"

namespace latent::data {

class MirroredShard {
 public:
  // Takes the shard's lock if it is free, and holds it as long as this lives. `job` is a digest of
  // all else that decides the outputs.
  MirroredShard(const Mirror& mirror, const MirrorInput& input, uint64_t job, io::Context& context);

  const MirrorInput& input() const { return input_; }
  // Another process has the lock, and nothing below may be called.
  bool is_taken() const { return is_taken_; }

  // Comes first. Throws an IoError if the input cannot be read.
  void OpenInput();
  std::optional<io::Compression> compression() const { return compression_; }

  // The receipt, if this job has made all its files of these very bytes.
  const formats::Receipt* Current();

  // Throws an OptionError if there are outputs of another file that had the same name.
  void RefuseOtherInput();

  // Each throws an OptionError rather than replace a file that no run has written. `part` is the
  // folder of one part of a split.
  io::Output OpenKept(const std::string& part = "", bool is_named = false);
  io::Output OpenRejects();

  // Digests this share of the input, while its reader has it in the page cache.
  void KeepUpWith(double fraction);

  void Commit(RecordOutputs& outputs, std::string counts, std::string first_fault);

  // For an input that cannot be read.
  void RemoveStaleFiles();

 private:
  bool IsSameInput();
  bool IsListed(const formats::Receipt::File& file) const;
  io::Output Open(const formats::Receipt::File& file, bool is_named);
  io::Output DraftReceipt(const formats::Receipt& receipt) const;

  const Mirror& mirror_;
  const MirrorInput& input_;
  uint64_t job_;
  io::Context& context_;
  io::Descriptor lock_;
  bool is_locked_ = false;  // Some file systems have no locks.
  bool is_taken_ = false;
  std::optional<formats::Receipt> receipt_;

  io::Descriptor file_;
  formats::Receipt::Stamp stamp_;
  std::optional<io::Compression> compression_;
  Digest digest_;
  uint64_t digested_ = 0;
  std::vector<formats::Receipt::File> files_;  // Those that have been opened.
};

}  // namespace latent::data
