#include "lib/data/mirror.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <tuple>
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

bool Matches(std::span<const std::string> patterns, const std::string& file) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return fnmatch(pattern.c_str(), file.c_str(), 0) == 0;
         });
}

}  // namespace

Mirror::Mirror(const RecordInputs& inputs, MirrorOptions options, Context& context)
    : options_(std::move(options)) {
  RefuseOverlaps(inputs.paths);
  NameInputs(inputs.paths, context);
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
void Mirror::NameInputs(std::span<const std::string> paths, const io::Context& context) {
  for (const std::string& path : paths) {
    const fs::path own_name = (fs::absolute(path).lexically_normal() / "").parent_path().filename();
    if (!IsFolder(path)) {
      inputs_.push_back({path, OutputName(own_name), RequireSplittable(path)});
      keys_.push_back(OutputTree::KeyOf(inputs_.back().name));
      continue;
    }
    const std::vector<std::string> files = FilesOfFolder(path, context);
    if (inputs_.empty()) inputs_.reserve(files.size());
    for (const std::string& file : files) {
      const std::string name = OutputName(paths.size() > 1 ? own_name / file : fs::path(file));
      keys_.push_back(OutputTree::KeyOf(name));
      if (!Matches(options_.patterns, file)) continue;
      const fs::path input = fs::path(path) / file;
      std::error_code unreadable;  // The run that opens the file reports this, or skips it.
      const uint64_t bytes = fs::file_size(input, unreadable);
      inputs_.push_back({input, name, unreadable ? 0 : bytes});
    }
  }
  std::ranges::sort(keys_);
  if (inputs_.empty()) throw OptionError("no file matches the pattern");
  std::ranges::sort(inputs_, {},
                    [](const MirrorInput& input) { return std::tie(input.name, input.path); });
  if (const auto twin = std::ranges::adjacent_find(inputs_, {}, &MirrorInput::name);
      twin != inputs_.end()) {
    throw OptionError(fmt::format("{} and {} would both be written as {}", twin[0].path,
                                  twin[1].path, twin->name),
                      "name a folder that holds both, or rename one");
  }
}

void Mirror::FindOrphans() {
  for (const OutputTree& tree : trees_) {
    for (const fs::path& path : tree.OtherReceipts(keys_)) {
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
  std::ranges::sort(inputs_, [](const MirrorInput& a, const MirrorInput& b) {
    return std::tie(b.bytes, a.name) < std::tie(a.bytes, b.name);
  });
  size_t own = 0;
  uint64_t bytes = 0;
  for (size_t i = shard.index; i < inputs_.size(); i += shard.count) {
    bytes += inputs_[i].bytes;
    std::swap(inputs_[own++], inputs_[i]);
  }
  inputs_.resize(own);
  const auto is_small = [&](const MirrorInput& input) { return input.bytes < bytes / threads / 4; };
  std::ranges::sort(std::ranges::find_if(inputs_, is_small), inputs_.end(), {}, &MirrorInput::name);
}

bool Mirror::MayWrite(const std::string& path) const {
  const fs::path real = RealPath(path);
  const auto is_inside = [&](const OutputTree& tree) {
    return Holds(RealPath(tree.PathOf("")), real);
  };
  if (std::ranges::none_of(trees_, is_inside)) return false;
  const std::string_view text = real.native();
  for (size_t slash = 0; slash != std::string_view::npos; slash = text.find('/', slash + 1)) {
    if (std::ranges::binary_search(keys_, OutputTree::KeyOf(text.substr(slash + 1)))) return true;
  }
  return false;
}

}  // namespace latent::data
