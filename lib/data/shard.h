// One of N consecutive parts of a job. Processes that never meet work out the same parts.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace latent::data {

// From `begin` up to `end`.
struct Interval {
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;

  bool empty() const { return begin >= end; }
  bool Holds(uint64_t position) const { return begin <= position && position < end; }
};

struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;

  bool is_whole() const { return count == 1; }
  bool is_last() const { return index + 1 == count; }

  // The shard's even share of `total` things.
  Interval Of(uint64_t total) const;
};

// What a shard has of a file, when the files are laid end to end and cut by their stored sizes.
struct Overlap {
  Interval bytes;  // Empty at `size` if the file lies before the shard, and at 0 if after it.
  uint64_t size;   // At least 1, so that one shard opens even an empty file.

  bool is_all() const { return bytes.begin == 0 && bytes.end == size; }
  bool has_start() const { return bytes.Holds(0); }

  // The same proportion of the file's contents, whatever they are measured in.
  Interval Of(uint64_t total) const;
};

// Returns the size of a regular file. A pipe or standard input is a std::invalid_argument.
uint64_t RequireSplittable(const std::string& path);

// One for each path. They must be splittable, unless the shard is whole.
std::vector<Overlap> Overlaps(std::span<const std::string> paths, Shard shard);

}  // namespace latent::data
