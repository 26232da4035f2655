// Trees of outputs that mirror a job's input files, one for the kept records and one for the
// rejects. A hidden folder in the first has a receipt for each shard that has been finished.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/receipt.h"
#include "lib/data/context.h"
#include "lib/data/record.h"
#include "lib/io/descriptor.h"

namespace latent::data {

struct MirrorOptions {
  std::string kept;
  std::string rejects;  // May be empty.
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
  // Creates the folders. Throws an OptionError if they overlap each other or an input, if two
  // inputs would have one output, or if the tree has the outputs of files that its input folder
  // lacks.
  Mirror(const RecordInputs& inputs, MirrorOptions options, Context& context);

  // The files of the inputs' `shard`, in the order in which to start them.
  std::span<const MirrorInput> inputs() const { return inputs_; }
  bool has_rejects() const { return !options_.rejects.empty(); }
  bool overwrites() const { return options_.overwrite; }

  // Empty for a file of rejects, if there is no such tree.
  std::filesystem::path PathOf(const formats::Receipt::File& file) const;
  std::filesystem::path ReceiptPath(const std::string& name) const;
  std::filesystem::path LockPath() const { return receipts_ / "lock"; }

  // Null if there is none, or if it is damaged.
  static std::optional<formats::Receipt> ReadReceipt(const std::filesystem::path& path);

  bool HasAnyFile(const formats::Receipt& receipt) const;
  void RemoveFile(const formats::Receipt::File& file) const;

 private:
  void RefuseOverlaps(std::span<const std::string> paths) const;
  void RefuseOrphans() const;
  void KeepOwn(Shard shard, int threads);

  MirrorOptions options_;
  std::filesystem::path receipts_;
  std::vector<MirrorInput> inputs_;
};

}  // namespace latent::data
