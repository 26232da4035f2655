#include "lib/data/output_tree.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/format_error.h"
#include "formats/text.h"
#include "lib/io/input.h"
#include "lib/io/output_folder.h"

namespace latent::data {

namespace fs = std::filesystem;

OutputTree::OutputTree(const std::string& folder)
    : folder_(folder), receipts_(folder_ / ".receipts") {
  io::OutputFolder(receipts_).Keep();
}

fs::path OutputTree::ReceiptPath(const std::string& shard) const {
  return receipts_ / fmt::to_string(KeyOf(shard));
}

std::optional<formats::Receipt> OutputTree::ReadReceipt(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  io::Context context;
  try {
    return formats::ParseReceipt(io::Input(path, context).ReadAll());
  } catch (const formats::FormatError&) {
    return std::nullopt;
  }
}

std::vector<fs::path> OutputTree::OtherReceipts(std::span<const uint64_t> keys) const {
  std::vector<fs::path> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(receipts_)) {
    const auto key = formats::ParseNumber<uint64_t>(entry.path().filename().native());
    if (key && !std::ranges::binary_search(keys, *key)) others.push_back(entry.path());
  }
  std::ranges::sort(others);
  return others;
}

bool OutputTree::HasAllFiles(const formats::Receipt& receipt) const {
  return std::ranges::all_of(receipt.files, [&](const formats::Receipt::File& file) {
    std::error_code missing;
    return fs::file_size(PathOf(file.name), missing) == file.size;
  });
}

std::optional<fs::path> OutputTree::FindAnyFile(const formats::Receipt& receipt) const {
  for (const formats::Receipt::File& file : receipt.files) {
    if (fs::exists(PathOf(file.name))) return PathOf(file.name);
  }
  return std::nullopt;
}

void OutputTree::RemoveFiles(const formats::Receipt& receipt) const {
  for (const formats::Receipt::File& file : receipt.files) {
    if (fs::is_regular_file(PathOf(file.name))) fs::remove(PathOf(file.name));
  }
}

}  // namespace latent::data
