#include "lib/io/output_set.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "lib/io/codec.h"

namespace latent::io {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBufferBytes = 512 << 10;
constexpr size_t kAllBuffersBytes = 32 << 20;

// Each takes a second descriptor when it is published, and half of the limit is left for others.
size_t MaxOpenTempFiles() { return std::max(0L, sysconf(_SC_OPEN_MAX)) / 4; }

}  // namespace

OutputSet::OutputSet(const std::string& folder, Context& context)
    : guard_(context.guard), folder_(folder), open_drafts_left_(MaxOpenTempFiles()) {
  fs::path path;
  for (const fs::path& part : fs::path(folder)) {
    path /= part;
    const SignalBlocker uninterrupted;
    if (mkdir(path.c_str(), ACCESSPERMS) == 0) {
      new_folders_.emplace_front(path);
    } else if (errno != EEXIST) {
      throw IoError::FromErrno(folder, "create the directory");
    }
  }
  if (access((path / ".").c_str(), W_OK) != 0) throw IoError::FromErrno(folder, "write");
}

void OutputSet::Add(const std::string& name) {
  std::error_code ignored;
  const std::string& path = files_.emplace_back(File{fs::path(folder_) / name}).path;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old))
    throw IoError(path, "is in the way, and is not a regular file");
}

void OutputSet::Write(size_t file, std::string_view bytes) {
  files_[file].buffer += bytes;
  buffered_bytes_ += bytes.size();
  if (files_[file].buffer.size() >= kBufferBytes) Drain(files_[file]);
  if (buffered_bytes_ < kAllBuffersBytes) return;
  for (File& each : files_) Drain(each);
}

void OutputSet::Finish(std::vector<PendingFile*>& drafts) {
  guard_.Check();
  const size_t others = drafts.size();
  for (File& file : files_) Drain(file);
  for (File& file : files_) {
    if (file.draft) drafts.emplace_back(file.draft.get())->Seal();
  }
  if (drafts.size() > others) return;  // The files will keep the folders from being removed.
  for (TempPath& folder : new_folders_) folder.Keep();
}

void OutputSet::Drain(File& file) {
  if (file.buffer.empty()) return;
  buffered_bytes_ -= file.buffer.size();
  std::string bytes = std::exchange(file.buffer, {});
  if (const auto compression = CompressionForName(file.path)) bytes = Compress(*compression, bytes);
  if (!file.draft) {
    using enum PendingFile::TempFileKind;
    file.draft = std::make_unique<PendingFile>(file.path,
                                               open_drafts_left_ > 0 ? kUnnamedIfPossible : kNamed);
    if (open_drafts_left_ > 0) --open_drafts_left_;
  }
  file.draft->descriptor().Write(bytes);
  file.draft->Rest();
}

}  // namespace latent::io
