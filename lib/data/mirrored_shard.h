// The outputs of one input in a Mirror: whether they are current, and their replacement.
//
// The files of an earlier run are removed first. Each tree's receipt then takes its place just
// before the files that it lists. So wherever a run is killed, every output has a receipt that
// describes it, and a shard is finished exactly if all the files of its receipts are there.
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
  // Takes the shard's locks if they are free, and holds them as long as this lives. `job` is a
  // digest of all else that decides the outputs.
  MirroredShard(const Mirror& mirror, const MirrorInput& input, uint64_t job, io::Context& context);

  const MirrorInput& input() const { return input_; }
  // If so, nothing below may be called.
  bool is_locked_by_another() const { return is_locked_by_another_; }

  // Comes first. Throws an IoError if the input cannot be read.
  void OpenInput();
  std::optional<io::Compression> compression() const { return compression_; }

  // Whether this job has made all the shard's files of these very bytes. An input that has been
  // touched, moved or copied has to be read to tell, and then the receipts get its new stamp.
  bool CheckFinished();
  // That of the kept records, once the shard has been found finished or has been committed.
  const formats::Receipt& receipt() const { return *places_.front().receipt; }

  // Throws an OptionError if there are outputs of another file that had the same name.
  void RefuseOtherInput();

  // Each throws an OptionError rather than replace a file that no run has written. `part` is the
  // folder of one part of a split.
  io::Output OpenKept(const std::string& part = "", bool has_named_draft = false);
  io::Output OpenRejects();

  // Called as the input is read, to find it in the page cache.
  void DigestUpTo(double fraction);

  void Commit(RecordOutputs& outputs, const std::string& counts, const std::string& first_fault);

  // For an input that cannot be read: removes the outputs, unless they may be current.
  void RemoveStaleFiles();

 private:
  // The shard's place in one tree.
  struct Place {
    const OutputTree& tree;
    io::Descriptor lock;
    bool is_locked = false;  // Some file systems have no locks.
    std::optional<formats::Receipt> receipt;
    std::vector<formats::Receipt::File> opened;
  };

  bool IsInputOf(const formats::Receipt& receipt);
  io::Output Open(Place& place, const std::string& name, bool has_named_draft);
  io::Output DraftReceipt(const Place& place) const;
  static void RemoveEarlierFiles(const Place& place);

  const Mirror& mirror_;
  const MirrorInput& input_;
  uint64_t job_;
  io::Context& context_;
  std::vector<Place> places_;
  bool is_locked_by_another_ = false;

  io::Descriptor file_;
  formats::Receipt::Stamp stamp_;
  std::optional<io::Compression> compression_;
  Digest digest_;
  uint64_t digested_ = 0;
};

}  // namespace latent::data
