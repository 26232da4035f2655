#include "lib/io/output_set.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "lib/io/codec.h"

namespace latent::io {
namespace {

constexpr size_t kBufferBytes = 512 << 10;
constexpr size_t kAllBuffersBytes = 32 << 20;

}  // namespace

OutputSet::OutputSet(std::string folder, const std::vector<std::string>& names)
    : folder_(std::move(folder)) {
  std::error_code error;
  remove_folder_ = std::filesystem::create_directories(folder_, error);
  if (error) throw IoError(folder_, "cannot create the directory: " + error.message());
  if (access(folder_.c_str(), W_OK) != 0) throw IoError::FromErrno(folder_, "write");
  for (const std::string& name : names) files_.push_back({std::filesystem::path(folder_) / name});
}

OutputSet::~OutputSet() {
  files_.clear();
  if (remove_folder_) rmdir(folder_.c_str());
}

void OutputSet::Write(size_t file, std::string_view bytes) {
  files_[file].buffer += bytes;
  buffered_bytes_ += bytes.size();
  if (files_[file].buffer.size() >= kBufferBytes) Drain(files_[file]);
  if (buffered_bytes_ < kAllBuffersBytes) return;
  for (File& each : files_) Drain(each);
}

void OutputSet::Commit() {
  for (File& file : files_) Drain(file);
  for (File& file : files_) {
    if (file.draft) file.draft->Seal();
  }
  remove_folder_ = false;
  for (File& file : files_) {
    if (file.draft) {
      file.draft->Publish();
    } else if (unlink(file.path.c_str()) != 0 && errno != ENOENT) {
      throw IoError::FromErrno(file.path, "remove");
    }
  }
  SyncFolder(folder_);
}

void OutputSet::Drain(File& file) {
  if (file.buffer.empty()) return;
  buffered_bytes_ -= file.buffer.size();
  std::string bytes = std::exchange(file.buffer, {});
  if (const auto compression = CompressionForName(file.path)) bytes = Compress(*compression, bytes);
  if (!file.draft)
    file.draft = std::make_unique<PendingFile>(file.path, PendingFile::Draft::kNamed);
  file.draft->descriptor().Write(bytes);
  file.draft->descriptor().Close();
}

}  // namespace latent::io
