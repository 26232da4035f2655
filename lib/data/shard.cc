#include "lib/data/shard.h"

#include <sys/stat.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "lib/io/input.h"

namespace latent::data {
namespace {

uint64_t Scale(uint64_t total, uint64_t numerator, uint64_t denominator) {
  return static_cast<__uint128_t>(total) * numerator / denominator;
}

}  // namespace

uint64_t RequireSplittable(const std::string& path) {
  struct stat status {};
  if (path != io::kStandardStream && stat(path.c_str(), &status) != 0) {
    throw io::IoError::FromErrno(path, "open");
  }
  if (S_ISDIR(status.st_mode)) throw io::IoError(path, "is a directory, not a file");
  if (!S_ISREG(status.st_mode)) {
    throw std::invalid_argument(io::DisplayName(path) +
                                ": a stream cannot be split into shards; name a file, which may be "
                                "compressed");
  }
  return status.st_size;
}

Interval Shard::Of(uint64_t total) const {
  return {Scale(total, index, count), Scale(total, index + 1, count)};
}

Interval Overlap::Of(uint64_t total) const {
  return {Scale(total, bytes.begin, size), Scale(total, bytes.end, size)};
}

std::vector<Overlap> Overlaps(std::span<const std::string> paths, Shard shard) {
  std::vector<uint64_t> sizes(paths.size(), 1);
  for (size_t i = 0; i < paths.size() && !shard.is_whole(); ++i) {
    try {
      sizes[i] = std::max<uint64_t>(RequireSplittable(paths[i]), 1);
    } catch (const io::IoError&) {  // The shard that opens the file reports this, or skips it.
    }
  }
  const Interval own = shard.Of(std::reduce(sizes.begin(), sizes.end()));
  std::vector<Overlap> overlaps;
  uint64_t start = 0;
  for (const uint64_t size : sizes) {
    const auto within = [&](uint64_t at) { return std::clamp(at, start, start + size) - start; };
    overlaps.push_back({{within(own.begin), within(own.end)}, size});
    start += size;
  }
  return overlaps;
}

}  // namespace latent::data
