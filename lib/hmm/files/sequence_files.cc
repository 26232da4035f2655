#include "lib/hmm/files/sequence_files.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "lib/data/data_error.h"
#include "lib/data/folder.h"
#include "lib/io/input.h"

namespace latent::hmm {
namespace {

namespace fs = std::filesystem;

// Keeps the fewest last parts of each path that no other path ends in.
void ShortenNames(std::vector<SequenceFile>& files) {
  const auto reversed = [](const SequenceFile& file) {
    const std::string path = '/' + fs::path(io::DisplayName(file.path)).lexically_normal().string();
    return std::string(path.rbegin(), path.rend());
  };
  std::set<std::string> all;
  for (const SequenceFile& file : files) all.insert(reversed(file));
  for (SequenceFile& file : files) {
    const auto own = all.find(reversed(file));
    size_t shared = file.is_in_folder ? file.name.size() : 0;
    const auto differ_from = [&](const std::string& other) {
      shared = std::max<size_t>(shared, std::ranges::mismatch(*own, other).in1 - own->begin());
    };
    if (own != all.begin()) differ_from(*std::prev(own));
    if (std::next(own) != all.end()) differ_from(*std::next(own));
    file.name = own->substr(0, std::min(own->find('/', shared), own->size() - 1));
    std::ranges::reverse(file.name);
  }
}

}  // namespace

std::vector<SequenceFile> ListSequenceFiles(const std::vector<std::string>& paths,
                                            const SequenceOptions& options) {
  std::vector<SequenceFile> files;
  for (const std::string& path : paths) {
    if (!data::IsFolder(path)) {
      if (path != io::kStandardStream &&
          access(path.c_str(), options.errors.skips() ? F_OK : R_OK) != 0)
        throw io::IoError::FromErrno(path, "open");
      files.push_back({path, io::DisplayName(path)});
      continue;
    }
    const std::vector<std::string> names = data::ListFolder(path).files;
    if (names.empty()) throw data::DataError(path, "the directory holds no files");
    for (const std::string& name : names) files.push_back({fs::path(path) / name, name, true});
  }
  if (options.shortens_names) ShortenNames(files);

  std::vector<std::string> all(files.size());
  std::ranges::transform(files, all.begin(), &SequenceFile::path);
  const std::vector<data::Overlap> overlaps = data::Overlaps(all, options.shard);
  for (size_t i = 0; i < files.size(); ++i) {
    files[i].overlap = overlaps[i];
    std::error_code is_stream;
    const data::Interval bytes = overlaps[i].Of(
        fs::file_size(all[i] == io::kStandardStream ? "/dev/stdin" : all[i], is_stream));
    if (!is_stream) files[i].bytes = bytes.end - bytes.begin;
  }
  std::erase_if(files, [](const SequenceFile& file) { return file.overlap.bytes.empty(); });
  return files;
}

}  // namespace latent::hmm
