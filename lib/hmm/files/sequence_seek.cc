#include "lib/hmm/files/sequence_seek.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string_view>

#include "formats/text.h"
#include "lib/data/input_part.h"
#include "lib/data/open.h"
#include "lib/hmm/files/text_window.h"

namespace latent::hmm {
namespace {

using data::OpenText;

// No cut follows a longer blank line, so that what lies further back never decides one.
constexpr uint64_t kMaxGap = 64;

// The places where the text can be cut, on either side of a target. Its two ends are such places.
struct Neighbours {
  std::optional<uint64_t> before;
  uint64_t after = 0;
};

// Looks for `before` no further back than `from`.
Neighbours FindNeighbours(io::Input input, SequenceText kind, uint64_t from, uint64_t target) {
  uint64_t position = input.Discard(from - std::min(from, kMaxGap + 1));
  Neighbours found;
  if (position == 0) found.before = 0;
  bool opens_line = position == 0;
  uint64_t line_start = 0;
  bool is_gap = false;  // The line so far, or the last one if a new line opens.
  std::string buffer(64 << 10, '\0');
  while (const size_t count = input.ReadSome(buffer)) {
    for (std::string_view rest(buffer.data(), count); !rest.empty();) {
      if (opens_line) {
        if (kind == SequenceText::kLines ||
            (kind == SequenceText::kFasta ? rest.front() == '>' : is_gap)) {
          if (position >= target) return {found.before, position};
          found.before = position;
        }
        line_start = position;
        is_gap = true;
      }
      const std::string_view piece = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
      position += piece.size();
      is_gap = is_gap && position - line_start <= kMaxGap && formats::Trimmed(piece).empty();
      opens_line = piece.back() == '\n';
      rest.remove_prefix(piece.size());
    }
  }
  return {found.before, position};
}

}  // namespace

data::Interval SeekSequences(const std::string& path, io::Context& context, SequenceText kind,
                             const data::Overlap& overlap, const std::string& encoding) {
  if (kind == SequenceText::kWhole)
    return overlap.bytes.Holds(overlap.size / 2) ? data::Interval() : data::Interval{0, 0};
  const bool is_seekable = OpenText(path, context, encoding).seekable_size().has_value();
  const auto nearest_cut = [&](uint64_t target) -> uint64_t {
    if (target == 0) return 0;
    Neighbours found =
        FindNeighbours(OpenText(path, context, encoding), kind, is_seekable ? target : 0, target);
    const uint64_t from = target - std::min(target, found.after - target);
    if (is_seekable) found = FindNeighbours(OpenText(path, context, encoding), kind, from, target);
    return found.before && *found.before >= from ? *found.before : found.after;
  };
  const data::Interval even = data::TextPart(path, context, overlap, encoding).text;
  return {nearest_cut(even.begin),
          overlap.bytes.end == overlap.size ? UINT64_MAX : nearest_cut(even.end)};
}

bool HoldsOneLine(const std::string& path, io::Context& context, const std::string& encoding) {
  if (path == io::kStandardStream || path.starts_with("/dev/")) return false;
  if (!std::filesystem::is_regular_file(path)) return false;
  io::Input input = OpenText(path, context, encoding);
  TextWindow window(input);
  if (!window.Extend()) return false;
  window.SkipLine();
  return window.text().empty() && !window.Extend();
}

}  // namespace latent::hmm
