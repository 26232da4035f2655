#include "lib/data/input_part.h"

#include <algorithm>
#include <future>
#include <vector>

#include "formats/text.h"
#include "lib/data/open.h"

namespace latent::data {

InputPart TextPart(const std::string& path, io::Context& context, const Overlap& overlap,
                   const std::string& encoding) {
  if (overlap.is_all()) return {path};
  if (overlap.bytes.end == 0) return {path, {0, 0}};
  if (overlap.bytes.begin == overlap.size) return {path, {UINT64_MAX, UINT64_MAX}};
  io::Input input = OpenText(path, context, encoding);
  const double passed = input.seekable_size() ? overlap.bytes.begin : 0;
  return {path, overlap.Of(input.Discard(UINT64_MAX)), (overlap.bytes.end - passed) / overlap.size};
}

uint64_t LinesBefore(const std::string& path, io::Context& context, uint64_t position,
                     const std::string& encoding) {
  constexpr uint64_t kStep = 128 << 10;
  if (position == 0) return 0;
  io::Input input = OpenText(path, context, encoding);
  std::vector<char> buffer(kStep);
  uint64_t line_feeds = 0;
  bool inside_line = false;
  while (const size_t count = input.ReadSome({buffer.data(), std::min(position, kStep)})) {
    line_feeds += formats::CountLineFeeds({buffer.data(), count});
    inside_line = buffer[count - 1] != '\n';
    position -= count;
  }
  return line_feeds + (inside_line ? 1 : 0);
}

std::function<uint64_t()> LazyLinesBefore(const std::string& path, io::Context& context,
                                          uint64_t position, const std::string& encoding) {
  constexpr uint64_t kMaxPosition = uint64_t{4} << 30;
  if (position > kMaxPosition) return nullptr;
  const auto lines =
      std::async(std::launch::deferred, LinesBefore, path, std::ref(context), position, encoding)
          .share();
  return [lines] { return lines.get(); };
}

std::string NameAfter(const std::string& name, uint64_t position) {
  return name + " after byte " + std::to_string(position);
}

}  // namespace latent::data
