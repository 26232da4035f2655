#include "lib/data/mirrored_shard.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <map>
#include <utility>

#include "lib/io/decompress.h"
#include "lib/io/output_folder.h"

namespace latent::data {
namespace {

namespace fs = std::filesystem;
using formats::Receipt;

int64_t Nanoseconds(const timespec& time) {
  return static_cast<int64_t>(uint64_t{1'000'000'000} * time.tv_sec + time.tv_nsec);
}

bool Lists(std::span<const Receipt::File> files, const std::string& name) {
  return std::ranges::count(files, name, &Receipt::File::name) > 0;
}

}  // namespace

// The shards of a tree share one file of locks, in which each has a byte.
MirroredShard::MirroredShard(const Mirror& mirror, const MirrorInput& input, uint64_t job,
                             io::Context& context)
    : mirror_(mirror),
      input_(input),
      job_(job),
      context_(context),
      stamp_{.path = Digest::Of(fs::absolute(input.path).lexically_normal().native())} {
  for (const OutputTree& tree : mirror.trees()) {
    const int file = open(tree.LockPath().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    Place& place = places_.emplace_back(Place{tree, {file, tree.LockPath(), "create"}});
    struct flock byte {
      .l_type = F_WRLCK, .l_start = static_cast<off_t>(Digest::Of(input.name) >> 2), .l_len = 1
    };
    place.is_locked = fcntl(file, F_OFD_SETLK, &byte) == 0;
    is_locked_by_another_ = !place.is_locked && (errno == EAGAIN || errno == EACCES);
    if (is_locked_by_another_) return;
    place.receipt = OutputTree::ReadReceipt(tree.ReceiptPath(input.name));
  }
}

void MirroredShard::OpenInput() {
  file_ = io::Descriptor(open(input_.path.c_str(), O_RDONLY | O_CLOEXEC), input_.path);
  const struct stat status = file_.Status();
  stamp_ = {stamp_.path, static_cast<uint64_t>(status.st_size), Nanoseconds(status.st_mtim),
            Nanoseconds(status.st_ctim)};
  std::string head(std::min<uint64_t>(stamp_.size, 16), '\0');
  file_.ReadAt(0, head);
  compression_ = io::DetectCompression(head);
  if (head.empty() && io::CompressionForName(input_.path))
    throw io::IoError(input_.path, "truncated: a compressed file is never empty");
}

bool MirroredShard::IsInputOf(const Receipt& receipt) {
  if (receipt.stamp == stamp_) return true;
  if (receipt.stamp.size != stamp_.size) return false;
  DigestUpTo(1);
  return receipt.input == digest_.value();
}

bool MirroredShard::CheckFinished() {
  const auto is_finished = [&](const Place& place) {
    return place.receipt && place.receipt->job == job_ && place.tree.HasAllFiles(*place.receipt) &&
           IsInputOf(*place.receipt);
  };
  if (!std::ranges::all_of(places_, is_finished)) return false;
  for (Place& place : places_) {
    if (std::exchange(place.receipt->stamp, stamp_) != stamp_) DraftReceipt(place).Commit();
  }
  return true;
}

void MirroredShard::RefuseOtherInput() {
  for (const Place& place : places_) {
    if (!place.receipt || mirror_.overwrites() || place.receipt->stamp.path == stamp_.path)
      continue;
    if (!place.tree.FindAnyFile(*place.receipt) || IsInputOf(*place.receipt)) continue;
    throw formats::OptionError(
        input_.path + " would replace the outputs of another file of that name",
        "name a folder that holds both, write to another folder, or give --overwrite");
  }
}

io::Output MirroredShard::OpenKept(const std::string& part, bool has_named_draft) {
  return Open(places_.front(), fs::path(part) / input_.name, has_named_draft);
}

io::Output MirroredShard::OpenRejects() {
  return Open(places_.back(), input_.name, /*has_named_draft=*/false);
}

io::Output MirroredShard::Open(Place& place, const std::string& name, bool has_named_draft) {
  const fs::path path = place.tree.PathOf(name);
  io::RequireRegularOrAbsent(path);
  if (fs::exists(path)) {
    if (fs::equivalent(path, input_.path))
      throw formats::OptionError(input_.path + ": is both an input and the output");
    if (!mirror_.overwrites() && !(place.receipt && Lists(place.receipt->files, name))) {
      throw formats::OptionError(
          path.string() + " exists, and no receipt shows that a run wrote it",
          "write to another folder, or give --overwrite");
    }
  }
  std::error_code ignored;  // The output then says why it cannot be created.
  fs::create_directories(path.parent_path(), ignored);
  place.opened.push_back({name});
  return {
      path, context_, compression_, {.is_named = has_named_draft, .is_exclusive = place.is_locked}};
}

void MirroredShard::DigestUpTo(double fraction) {
  std::string piece;
  while (digested_ < stamp_.size && digested_ < fraction * stamp_.size) {
    piece.resize(std::min<uint64_t>(Digest::kPiece, stamp_.size - digested_));
    file_.ReadAt(digested_, piece);
    digest_.Add(piece);
    digested_ += piece.size();
  }
}

io::Output MirroredShard::DraftReceipt(const Place& place) const {
  io::Output output(place.tree.ReceiptPath(input_.name), context_, std::nullopt,
                    {.is_exclusive = place.is_locked});
  formats::WriteReceipt(*place.receipt, output.sink());
  return output;
}

// An output follows a link, so where there is a new one the link stays, and its target goes.
void MirroredShard::RemoveEarlierFiles(const Place& place) {
  for (const Receipt::File& file : place.opened) {
    const fs::path path = place.tree.PathOf(file.name);
    if (fs::exists(path)) fs::remove(fs::canonical(path));
  }
  if (place.receipt) place.tree.RemoveFiles(*place.receipt);
}

void MirroredShard::Commit(RecordOutputs& outputs, const std::string& counts,
                           const std::string& first_fault) {
  DigestUpTo(1);
  std::vector<io::PendingFile*> files;
  outputs.Finish(files);
  std::map<std::string, uint64_t> sizes;
  for (const io::PendingFile* file : files) sizes[file->name()] = file->size();

  std::deque<io::Output> receipts;
  std::vector<io::PendingFile*> drafts;
  for (Place& place : places_) {
    RemoveEarlierFiles(place);
    for (Receipt::File& file : place.opened) file.size = sizes.at(place.tree.PathOf(file.name));
    place.receipt = {job_, digest_.value(), stamp_, place.opened};
    if (receipts.empty()) {
      place.receipt->counts = counts;
      place.receipt->first_fault = first_fault;
    }
    receipts.emplace_back(DraftReceipt(place)).Finish(drafts);
  }
  drafts.insert(drafts.end(), files.begin(), files.end());
  io::PendingFile::Publish(drafts);
}

void MirroredShard::RemoveStaleFiles() {
  bool can_be_opened = true;
  try {
    OpenInput();
  } catch (const io::IoError&) {
    can_be_opened = file_.fd() >= 0;
  }
  for (const Place& place : places_) {
    if (!place.receipt) continue;
    if (place.receipt->job != job_ || (can_be_opened && !IsInputOf(*place.receipt)))
      place.tree.RemoveFiles(*place.receipt);
  }
}

}  // namespace latent::data
