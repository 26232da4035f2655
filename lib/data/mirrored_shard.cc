#include "lib/data/mirrored_shard.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <utility>

#include "lib/io/decompress.h"

namespace latent::data {
namespace {

namespace fs = std::filesystem;
using formats::Receipt;

int64_t Nanoseconds(const timespec& time) {
  return static_cast<int64_t>(uint64_t{1'000'000'000} * time.tv_sec + time.tv_nsec);
}

}  // namespace

// All shards share one file of locks, in which each has a byte.
MirroredShard::MirroredShard(const Mirror& mirror, const MirrorInput& input, uint64_t job,
                             io::Context& context)
    : mirror_(mirror),
      input_(input),
      job_(job),
      context_(context),
      lock_(open(mirror.LockPath().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE),
            mirror.LockPath(), "create"),
      stamp_{.path = Digest::Of(fs::absolute(input.path).lexically_normal().native())} {
  struct flock byte {
    .l_type = F_WRLCK, .l_start = static_cast<off_t>(Digest::Of(input.name) >> 2), .l_len = 1
  };
  is_locked_ = fcntl(lock_.fd(), F_OFD_SETLK, &byte) == 0;
  is_taken_ = !is_locked_ && (errno == EAGAIN || errno == EACCES);
  if (!is_taken_) receipt_ = Mirror::ReadReceipt(mirror.ReceiptPath(input.name));
}

void MirroredShard::OpenInput() {
  file_ = io::Descriptor(open(input_.path.c_str(), O_RDONLY | O_CLOEXEC), input_.path);
  const struct stat status = file_.Status();
  stamp_ = {stamp_.path, static_cast<uint64_t>(status.st_size), Nanoseconds(status.st_mtim),
            Nanoseconds(status.st_ctim)};
  std::string head(std::min<uint64_t>(stamp_.size, 16), '\0');
  file_.ReadAt(0, head);
  compression_ = io::DetectCompression(head);
}

// Only a file that has been touched, moved or copied has to be read for this.
bool MirroredShard::IsSameInput() {
  if (receipt_->stamp == stamp_) return true;
  if (receipt_->stamp.size != stamp_.size) return false;
  KeepUpWith(1);
  return receipt_->input == digest_.value();
}

const Receipt* MirroredShard::Current() {
  if (!receipt_ || receipt_->job != job_) return nullptr;
  bool has_rejects = false;
  for (const Receipt::File& file : receipt_->files) {
    has_rejects = has_rejects || file.is_rejects;
    if (file.is_rejects && !mirror_.has_rejects()) continue;
    std::error_code missing;
    if (fs::file_size(mirror_.PathOf(file), missing) != file.size) return nullptr;
  }
  if ((mirror_.has_rejects() && !has_rejects) || !IsSameInput()) return nullptr;
  if (std::exchange(receipt_->stamp, stamp_) != stamp_) DraftReceipt(*receipt_).Commit();
  return &*receipt_;
}

void MirroredShard::RefuseOtherInput() {
  if (!receipt_ || mirror_.overwrites() || receipt_->stamp.path == stamp_.path) return;
  if (!mirror_.HasAnyFile(*receipt_) || IsSameInput()) return;
  throw formats::OptionError(
      input_.path + " would replace the outputs of another file of that name",
      "name a folder that holds both, write to another folder, or give --overwrite");
}

io::Output MirroredShard::OpenKept(const std::string& part, bool is_named) {
  return Open({false, fs::path(part) / input_.name}, is_named);
}

io::Output MirroredShard::OpenRejects() { return Open({true, input_.name}, /*is_named=*/false); }

bool MirroredShard::IsListed(const Receipt::File& file) const {
  return receipt_ && std::ranges::any_of(receipt_->files, [&](const Receipt::File& listed) {
           return listed.is_rejects == file.is_rejects && listed.name == file.name;
         });
}

io::Output MirroredShard::Open(const Receipt::File& file, bool is_named) {
  const fs::path path = mirror_.PathOf(file);
  if (fs::exists(path)) {
    if (!fs::is_regular_file(path))
      throw io::IoError(path.native(), "is in the way, and is not a regular file");
    if (fs::equivalent(path, input_.path))
      throw formats::OptionError(input_.path + ": is both an input and the output");
    if (!mirror_.overwrites() && !IsListed(file)) {
      throw formats::OptionError(
          path.string() + " exists, and no receipt shows that a run wrote it",
          "write to another folder, or give --overwrite");
    }
  }
  std::error_code ignored;  // The output then says why it cannot be created.
  fs::create_directories(path.parent_path(), ignored);
  files_.push_back(file);
  return {path, context_, compression_, {.is_named = is_named, .is_exclusive = is_locked_}};
}

void MirroredShard::KeepUpWith(double fraction) {
  std::string piece;
  while (digested_ < stamp_.size && digested_ < fraction * stamp_.size) {
    piece.resize(std::min<uint64_t>(Digest::kPiece, stamp_.size - digested_));
    file_.ReadAt(digested_, piece);
    digest_.Add(piece);
    digested_ += piece.size();
  }
}

io::Output MirroredShard::DraftReceipt(const Receipt& receipt) const {
  io::Output output(mirror_.ReceiptPath(input_.name), context_, std::nullopt,
                    {.is_exclusive = is_locked_});
  formats::WriteReceipt(receipt, output.sink());
  return output;
}

void MirroredShard::Commit(RecordOutputs& outputs, std::string counts, std::string first_fault) {
  KeepUpWith(1);
  std::vector<io::PendingFile*> drafts;
  outputs.Finish(drafts);
  std::map<std::string, uint64_t> sizes;
  for (const io::PendingFile* draft : drafts) sizes[draft->name()] = draft->size();
  for (Receipt::File& file : files_) file.size = sizes.at(mirror_.PathOf(file));
  Receipt receipt{job_, digest_.value(), stamp_, files_, std::move(counts), std::move(first_fault)};
  io::Output draft = DraftReceipt(receipt);
  draft.Finish(drafts);
  std::ranges::rotate(drafts, drafts.end() - 1);

  for (const Receipt::File& file : files_) mirror_.RemoveFile(file);
  for (size_t i = 0; receipt_ && i < receipt_->files.size(); ++i)
    mirror_.RemoveFile(receipt_->files[i]);
  io::PendingFile::Publish(drafts);
  receipt_ = std::move(receipt);
}

void MirroredShard::RemoveStaleFiles() {
  // A file that cannot even be opened may well be the one that the outputs were made of.
  if (!receipt_ || (file_.fd() < 0 && receipt_->job == job_)) return;
  RefuseOtherInput();
  for (const Receipt::File& file : receipt_->files) mirror_.RemoveFile(file);
}

}  // namespace latent::data
