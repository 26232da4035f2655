#include "lib/data/mirror.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "lib/data/digest.h"
#include "lib/data/folder.h"
#include "lib/io/codec.h"
#include "lib/io/input.h"
#include "lib/io/output_folder.h"

namespace latent::data {
namespace {

namespace fs = std::filesystem;
using formats::OptionError;

// Without links, or a slash at the end.
fs::path RealPath(const std::string& path) {
  return (fs::weakly_canonical(fs::absolute(path)) / "").parent_path();
}

bool Holds(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// WET is written as JSON Lines.
std::string OutputName(const std::string& name) {
  const size_t stem = io::CompressionForName(name) ? name.rfind('.') : name.size();
  for (const std::string_view suffix : {".warc.wet", ".wet", ".warc"}) {
    if (std::string_view(name).substr(0, stem).ends_with(suffix))
      return name.substr(0, stem - suffix.size()) + ".jsonl" + name.substr(stem);
  }
  return name;
}

// A lone folder's files keep their names. Several inputs are laid out as `cp -r` would do it.
std::vector<MirrorInput> NameInputs(const RecordInputs& inputs, const io::Context& context) {
  std::vector<MirrorInput> named;
  for (const std::string& path : inputs.paths) {
    if (!IsFolder(path)) RequireSplittable(path);
    const fs::path own_name = (fs::absolute(path).lexically_normal() / "").parent_path().filename();
    for (const InputFile& file : ListInputs({&path, 1}, inputs.errors, {}, context).files) {
      const fs::path name = !file.is_in_folder        ? own_name
                            : inputs.paths.size() > 1 ? own_name / file.name
                                                      : fs::path(file.name);
      named.push_back({file.path, OutputName(name), static_cast<uint64_t>(file.bytes)});
    }
  }
  std::ranges::stable_sort(named, {}, &MirrorInput::name);
  if (const auto twin = std::ranges::adjacent_find(named, {}, &MirrorInput::name);
      twin != named.end()) {
    throw OptionError(fmt::format("{} and {} would both be written as {}", twin[0].path,
                                  twin[1].path, twin->name),
                      "name a folder that holds both, or rename one");
  }
  return named;
}

}  // namespace

Mirror::Mirror(const RecordInputs& inputs, MirrorOptions options, Context& context)
    : options_(std::move(options)), receipts_(fs::path(options_.kept) / ".receipts") {
  RefuseOverlaps(inputs.paths);
  inputs_ = NameInputs(inputs, context);
  io::OutputFolder kept(receipts_);
  if (has_rejects()) io::OutputFolder(options_.rejects).Keep();
  kept.Keep();
  // Files that are named one by one may be added to a tree by one run after another.
  if (std::ranges::all_of(inputs.paths, IsFolder)) RefuseOrphans();
  KeepOwn(inputs.shard, context.threads);
}

void Mirror::RefuseOverlaps(std::span<const std::string> paths) const {
  const auto refuse_nested = [](const std::string& a, const std::string& b) {
    if (a.empty() || b.empty()) return;
    if (!Holds(RealPath(a), RealPath(b)) && !Holds(RealPath(b), RealPath(a))) return;
    throw OptionError(fmt::format("{} and {} are the same, or one holds the other", a, b),
                      "give each output a folder of its own");
  };
  refuse_nested(options_.kept, options_.rejects);
  for (const std::string& path : paths) {
    if (path == io::kStandardStream)
      throw OptionError("standard input has no name for a folder of outputs to mirror");
    refuse_nested(path, options_.kept);
    refuse_nested(path, options_.rejects);
  }
}

void Mirror::RefuseOrphans() const {
  std::set<std::string> expected;
  for (const MirrorInput& input : inputs_) expected.insert(ReceiptPath(input.name).filename());
  for (const fs::directory_entry& entry : fs::directory_iterator(receipts_)) {
    const std::string name = entry.path().filename();
    if (expected.contains(name) || name.starts_with('.') || entry.path() == LockPath()) continue;
    const std::optional<formats::Receipt> receipt = ReadReceipt(entry.path());
    for (size_t i = 0; receipt && i < receipt->files.size(); ++i) {
      const formats::Receipt::File& file = receipt->files[i];
      if (!options_.overwrite && fs::exists(PathOf(file))) {
        throw OptionError(
            PathOf(file).string() + " was made of a file that is not among the inputs",
            "write to another folder, or have such files removed with --overwrite");
      }
      RemoveFile(file);
    }
    fs::remove(entry.path());
  }
}

// Files are dealt out by size. Large ones start first, and the rest keep the order of their names,
// in which neighbours are likely to share their words.
void Mirror::KeepOwn(Shard shard, int threads) {
  std::ranges::stable_sort(inputs_, std::greater(), &MirrorInput::bytes);
  std::vector<MirrorInput> own;
  uint64_t bytes = 0;
  for (size_t i = shard.index; i < inputs_.size(); i += shard.count)
    bytes += own.emplace_back(std::move(inputs_[i])).bytes;
  const auto is_small = [&](const MirrorInput& input) { return input.bytes < bytes / threads / 4; };
  std::ranges::sort(std::ranges::find_if(own, is_small), own.end(), {}, &MirrorInput::name);
  inputs_ = std::move(own);
}

fs::path Mirror::PathOf(const formats::Receipt::File& file) const {
  if (file.is_rejects && !has_rejects()) return {};
  return fs::path(file.is_rejects ? options_.rejects : options_.kept) / file.name;
}

fs::path Mirror::ReceiptPath(const std::string& name) const {
  return receipts_ / fmt::format("{:016x}", Digest::Of(name));
}

std::optional<formats::Receipt> Mirror::ReadReceipt(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  io::Context context;
  try {
    return formats::ParseReceipt(io::Input(path, context).ReadAll());
  } catch (const formats::FormatError&) {
    return std::nullopt;
  }
}

bool Mirror::HasAnyFile(const formats::Receipt& receipt) const {
  return std::ranges::any_of(receipt.files,
                             [&](const auto& file) { return fs::exists(PathOf(file)); });
}

// A link stays, since a new output would follow it.
void Mirror::RemoveFile(const formats::Receipt::File& file) const {
  if (fs::is_regular_file(PathOf(file))) fs::remove(fs::canonical(PathOf(file)));
}

}  // namespace latent::data
