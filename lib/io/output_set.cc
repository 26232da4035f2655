#include "lib/io/output_set.h"

#include <unistd.h>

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
  namespace fs = std::filesystem;
  std::error_code error;
  for (const std::string& name : names) {
    const fs::file_status old =
        fs::status(files_.emplace_back(File{fs::path(folder_) / name}).path, error);
    if (fs::exists(old) && !fs::is_regular_file(old))
      throw IoError(files_.back().path, "is in the way, and is not a regular file");
  }
  for (fs::path path = folder_; path.has_relative_path() && !fs::exists(path, error);
       path = path.parent_path()) {
    new_folders_.push_back(path);
  }
  fs::create_directories(folder_, error);
  if (error) throw IoError(folder_, "cannot create the directory: " + error.message());
  if (access(folder_.c_str(), W_OK) != 0) throw IoError::FromErrno(folder_, "write");
}

OutputSet::~OutputSet() {
  files_.clear();
  for (const std::string& folder : new_folders_) rmdir(folder.c_str());
}

void OutputSet::Write(size_t file, std::string_view bytes) {
  files_[file].buffer += bytes;
  buffered_bytes_ += bytes.size();
  if (files_[file].buffer.size() >= kBufferBytes) Drain(files_[file]);
  if (buffered_bytes_ < kAllBuffersBytes) return;
  for (File& each : files_) Drain(each);
}

std::vector<std::string> OutputSet::LeftOvers() const {
  std::vector<std::string> paths;
  for (const File& file : files_) {
    if (!file.draft && file.buffer.empty() && access(file.path.c_str(), F_OK) == 0)
      paths.push_back(file.path);
  }
  return paths;
}

void OutputSet::Commit() {
  for (File& file : files_) Drain(file);
  for (File& file : files_) {
    if (file.draft) file.draft->Seal();
  }
  new_folders_.clear();
  for (File& file : files_) {
    if (file.draft) file.draft->Publish();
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
