#include "lib/data/folder.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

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
    std::ranges::sort(contents.folders);
  }

  FolderContents contents;

 private:
  void Visit(const fs::path& name, bool is_link) {
    struct stat status {};
    if (stat((root_ / name).c_str(), &status) != 0) return contents.files.push_back(name);
    const std::pair identity(status.st_dev, status.st_ino);
    if (S_ISREG(status.st_mode)) {
      if (!is_link) seen_.insert(identity);
      if (!is_link || !seen_.contains(identity)) contents.files.push_back(name);
    } else if (S_ISDIR(status.st_mode) && seen_.insert(identity).second) {
      std::error_code unreadable;
      const fs::directory_iterator entries(root_ / name, unreadable);
      (unreadable ? contents.files : contents.folders).push_back(name);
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
  std::set<std::pair<dev_t, ino_t>> seen_;
  std::set<fs::path> links_;
};

}  // namespace

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return path != io::kStandardStream && fs::is_directory(path, ignored);
}

FolderContents ListFolder(const std::string& folder) { return FolderWalk(folder).contents; }

}  // namespace latent::data
