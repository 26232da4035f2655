// What one shard reads of a text file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "lib/data/shard.h"
#include "lib/io/context.h"

namespace latent::data {

struct InputPart {
  std::string path;
  Interval text;      // In bytes, once it is unpacked and decoded. By default, all of it.
  double effort = 1;  // The share of the stored bytes that must be read to get that.
};

// A file that is cut, and cannot be sought, is read once here to learn the length of its text.
InputPart TextPart(const std::string& path, io::Context& context, const Overlap& overlap,
                   const std::string& encoding = "");

// How many lines start before this byte of the text. It reads them.
uint64_t LinesBefore(const std::string& path, io::Context& context, uint64_t position,
                     const std::string& encoding = "");

// The same for messages: it counts when it is first called, from any thread. Null if the position
// is so far into the file that a line's number is not worth the reading.
std::function<uint64_t()> LazyLinesBefore(const std::string& path, io::Context& context,
                                          uint64_t position, const std::string& encoding = "");

// What messages then call the rest of the file, whose lines they count from 1.
std::string NameAfter(const std::string& name, uint64_t position);

}  // namespace latent::data
