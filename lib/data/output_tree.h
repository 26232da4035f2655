// A folder of output shards, with a hidden folder that has a receipt for each input.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/receipt.h"
#include "lib/data/digest.h"

namespace latent::data {

class OutputTree {
 public:
  // Creates the folders.
  explicit OutputTree(const std::string& folder);

  // What a shard's receipt is named by.
  static uint64_t KeyOf(std::string_view shard) { return Digest::Of(shard); }

  std::filesystem::path PathOf(const std::string& file) const { return folder_ / file; }
  std::filesystem::path ReceiptPath(const std::string& shard) const;
  std::filesystem::path LockPath() const { return receipts_ / "lock"; }

  // Null if there is none, or if it is damaged.
  static std::optional<formats::Receipt> ReadReceipt(const std::filesystem::path& path);
  // The paths of the receipts that have none of these keys, which are sorted.
  std::vector<std::filesystem::path> OtherReceipts(std::span<const uint64_t> keys) const;

  // Whether all the receipt's files are there, at their sizes.
  bool HasAllFiles(const formats::Receipt& receipt) const;
  std::optional<std::filesystem::path> FindAnyFile(const formats::Receipt& receipt) const;
  void RemoveFiles(const formats::Receipt& receipt) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path receipts_;
};

}  // namespace latent::data
