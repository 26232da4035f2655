// A folder of output shards, with a hidden folder that has a receipt for each input.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/receipt.h"

namespace latent::data {

class OutputTree {
 public:
  // Creates the folders.
  explicit OutputTree(const std::string& folder);

  std::filesystem::path PathOf(const std::string& file) const { return folder_ / file; }
  std::filesystem::path ReceiptPath(const std::string& shard) const;
  std::filesystem::path LockPath() const { return receipts_ / "lock"; }

  // Null if there is none, or if it is damaged.
  static std::optional<formats::Receipt> ReadReceipt(const std::filesystem::path& path);
  // The paths of the receipts that are for none of these shards.
  std::vector<std::filesystem::path> OtherReceipts(const std::vector<std::string>& shards) const;

  // Whether all the receipt's files are there, at their sizes.
  bool HasAllFiles(const formats::Receipt& receipt) const;
  std::optional<std::filesystem::path> FindAnyFile(const formats::Receipt& receipt) const;
  void RemoveFiles(const formats::Receipt& receipt) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path receipts_;
};

}  // namespace latent::data
