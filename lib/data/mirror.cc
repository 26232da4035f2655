#include "lib/data/mirror.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "lib/data/folder.h"
#include "lib/io/codec.h"
#include "lib/io/input.h"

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
    if (formats::LowerCase(name.substr(0, stem)).ends_with(suffix))
      return name.substr(0, stem - suffix.size()) + ".jsonl" + name.substr(stem);
  }
  return name;
}

}  // namespace

Mirror::Mirror(const RecordInputs& inputs, MirrorOptions options, Context& context)
    : options_(std::move(options)) {
  RefuseOverlaps(inputs.paths);
  NameInputs(inputs, context);
  trees_.emplace_back(options_.kept);
  if (!options_.rejects.empty()) trees_.emplace_back(options_.rejects);
  // Files that are named one by one may be added to a tree by one run after another.
  if (std::ranges::all_of(inputs.paths, IsFolder)) FindOrphans();
  TakeShare(inputs.shard, context.threads);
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

// A lone folder's files keep their names. Several inputs are laid out as `cp -r` would do it.
void Mirror::NameInputs(const RecordInputs& inputs, io::Context& context) {
  for (const std::string& path : inputs.paths) {
    if (!IsFolder(path)) RequireSplittable(path);
    const fs::path own_name = (fs::absolute(path).lexically_normal() / "").parent_path().filename();
    for (const InputFile& file : ListInputs({&path, 1}, inputs.errors, {}, context).files) {
      const fs::path name = !file.is_in_folder        ? own_name
                            : inputs.paths.size() > 1 ? own_name / file.name
                                                      : fs::path(file.name);
      const auto matches = [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), file.name.c_str(), 0) == 0;
      };
      names_.push_back(OutputName(name));
      if (!file.is_in_folder || options_.patterns.empty() ||
          std::ranges::any_of(options_.patterns, matches)) {
        inputs_.push_back({file.path, names_.back(), static_cast<uint64_t>(file.bytes)});
      }
    }
  }
  if (inputs_.empty()) throw OptionError("no file matches the pattern");
  std::ranges::stable_sort(inputs_, {}, &MirrorInput::name);
  if (const auto twin = std::ranges::adjacent_find(inputs_, {}, &MirrorInput::name);
      twin != inputs_.end()) {
    throw OptionError(fmt::format("{} and {} would both be written as {}", twin[0].path,
                                  twin[1].path, twin->name),
                      "name a folder that holds both, or rename one");
  }
}

void Mirror::FindOrphans() {
  for (const OutputTree& tree : trees_) {
    for (const fs::path& path : tree.OtherReceipts(names_)) {
      const std::optional<formats::Receipt> receipt = OutputTree::ReadReceipt(path);
      if (const auto file = receipt ? tree.FindAnyFile(*receipt) : std::nullopt;
          file && !options_.overwrite) {
        throw OptionError(file->string() + " was made of a file that is not among the inputs",
                          "write to another folder, or have such files removed with --overwrite");
      }
      orphans_.emplace_back(&tree, path);
    }
  }
}

void Mirror::RemoveOrphans() const {
  for (const auto& [tree, path] : orphans_) {
    if (const auto receipt = OutputTree::ReadReceipt(path)) tree->RemoveFiles(*receipt);
    fs::remove(path);
  }
}

// Files are dealt out by size. Large ones start first, and the rest keep the order of their names,
// in which neighbours are likely to share their words.
void Mirror::TakeShare(Shard shard, int threads) {
  std::ranges::stable_sort(inputs_, std::greater(), &MirrorInput::bytes);
  std::vector<MirrorInput> own;
  uint64_t bytes = 0;
  for (size_t i = shard.index; i < inputs_.size(); i += shard.count)
    bytes += own.emplace_back(std::move(inputs_[i])).bytes;
  const auto is_small = [&](const MirrorInput& input) { return input.bytes < bytes / threads / 4; };
  std::ranges::sort(std::ranges::find_if(own, is_small), own.end(), {}, &MirrorInput::name);
  inputs_ = std::move(own);
}

bool Mirror::MayWrite(const std::string& path) const {
  const fs::path real = RealPath(path);
  const auto is_inside = [&](const OutputTree& tree) {
    return Holds(RealPath(tree.PathOf("")), real);
  };
  const auto ends_it = [&](const std::string& name) { return real.native().ends_with('/' + name); };
  return std::ranges::any_of(trees_, is_inside) && std::ranges::any_of(names_, ends_it);
}

}  // namespace latent::data
