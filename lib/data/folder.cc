#include "lib/data/folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "lib/io/input.h"

namespace latent::data {
namespace {

namespace fs = std::filesystem;

class FolderWalk {
 public:
  explicit FolderWalk(fs::path root) : root_(std::move(root)) {
    Visit({}, false);
    // Links come last and in order, so that a file is known by its own name, on any file system.
    while (!links_.empty()) Visit(links_.extract(links_.begin()).value(), true);
    std::ranges::sort(contents.files);
  }

  FolderContents contents;

 private:
  void Visit(const fs::path& name, bool is_link) {
    struct stat status {};
    if (stat((root_ / name).c_str(), &status) != 0) return contents.files.push_back(name);
    const FileIdentity identity(status.st_dev, status.st_ino);
    if (S_ISREG(status.st_mode)) {
      contents.identities.push_back(identity);
      if (!is_link) seen_.insert(identity);
      if (!is_link || !seen_.contains(identity)) contents.files.push_back(name);
    } else if (S_ISDIR(status.st_mode) && seen_.insert(identity).second) {
      contents.identities.push_back(identity);
      std::error_code unreadable;
      const fs::directory_iterator entries(root_ / name, unreadable);
      if (unreadable) contents.files.push_back(name);
      for (const fs::directory_entry& entry : entries) {
        const fs::path leaf = entry.path().filename();
        if (leaf.native().starts_with('.') || leaf == "_SUCCESS") continue;
        if (entry.is_symlink()) {
          links_.insert(name / leaf);
        } else {
          Visit(name / leaf, false);
        }
      }
    }
  }

  fs::path root_;
  std::set<FileIdentity> seen_;  // What a link need not lead to again.
  std::set<fs::path> links_;
};

std::vector<InputFile> ExpandFolders(std::span<const std::string> paths, const ErrorPolicy& errors,
                                     const io::Context& context) {
  std::vector<InputFile> files;
  for (const std::string& path : paths) {
    if (!IsFolder(path)) {
      if (path != io::kStandardStream && access(path.c_str(), errors.skips() ? F_OK : R_OK) != 0)
        throw io::IoError::FromErrno(path, "open");
      files.push_back({path, io::DisplayName(path)});
      continue;
    }
    for (const std::string& name : FilesOfFolder(path, context))
      files.push_back({fs::path(path) / name, name, true});
  }
  return files;
}

}  // namespace

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return path != io::kStandardStream && fs::is_directory(path, ignored);
}

FolderContents ListFolder(const std::string& folder) { return FolderWalk(folder).contents; }

std::vector<std::string> FilesOfFolder(const std::string& folder, const io::Context& context) {
  const auto listed = context.listed_folders.find(folder);
  std::vector<std::string> names =
      listed != context.listed_folders.end() ? listed->second : ListFolder(folder).files;
  if (names.empty()) throw NoDataIn(folder, "the folder has no files");
  return names;
}

InputList ListInputs(std::span<const std::string> paths, const ErrorPolicy& errors, Shard shard,
                     const io::Context& context) {
  InputList list{ExpandFolders(paths, errors, context)};
  std::vector<std::string> expanded(list.files.size());
  std::ranges::transform(list.files, expanded.begin(), &InputFile::path);
  const std::vector<Overlap> overlaps = Overlaps(expanded, shard);
  for (size_t i = 0; i < overlaps.size(); ++i) {
    InputFile& file = list.files[i];
    file.overlap = overlaps[i];
    struct stat status {};
    if (file.overlap.bytes.empty() ||
        (file.path == io::kStandardStream ? fstat(STDIN_FILENO, &status)
                                          : stat(file.path.c_str(), &status)) != 0) {
      continue;
    }
    const Interval bytes = file.overlap.Of(status.st_size);
    file.bytes = static_cast<double>(bytes.end - bytes.begin);
    if (!S_ISREG(status.st_mode)) list.bytes.reset();
    if (list.bytes) *list.bytes += file.bytes;
  }
  return list;
}

}  // namespace latent::data
