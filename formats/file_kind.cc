#include "formats/file_kind.h"

#include <fmt/format.h>

#include <array>

#include "formats/format_error.h"

namespace latent::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::array kKinds = {
    kChunkFile,
    kTopicModel,
    kCompactModel,
    kLdaCheckpoint,
    kFastTextCheckpoint,
    kReceipt,
    kFastTextModel,
    kMatrixMarket,
    FileKind{"\xFD\x37zXZ\0"sv, "an xz archive (pipe it through xz -dc)"},
    FileKind{"\x04\x22\x4D\x18", "an lz4 archive (pipe it through lz4 -dc)"},
    FileKind{"PK\x03\x04",
             "a zip archive (pipe it through unzip -p) or an Office file (save it as text)"},
    FileKind{"\xD0\xCF\x11\xE0", "an Office file (save it as text)"},
    FileKind{"SEQ\x06", "a Hadoop SequenceFile"},
    kParquetFile,
    kNumPyArray,
    FileKind{"\x80\x02", "a Python pickle"},
    FileKind{"\x80\x03", "a Python pickle"},
    FileKind{"\x80\x04", "a Python pickle"},
    FileKind{"\x80\x05", "a Python pickle"},
    FileKind{"version https://git-lfs", "a Git LFS pointer (run git lfs pull)", true},
};

}  // namespace

std::span<const FileKind> KnownKinds() { return kKinds; }

std::optional<FileKind> IdentifyKind(std::string_view head) {
  for (const FileKind& kind : kKinds) {
    if (head.starts_with(kind.magic)) return kind;
  }
  return std::nullopt;
}

bool OpensAsXml(std::string_view line) {
  return line.starts_with("<?xml") || line.starts_with("<mediawiki");
}

void RequireKind(std::string_view head, const FileKind& expected) {
  if (head.starts_with(expected.magic)) return;
  if (head.empty()) throw FormatError(fmt::format("empty, not {}", expected.description));
  if (expected.magic.starts_with(head)) {
    throw FormatError("truncated: the file ends inside its header");
  }
  if (const auto actual = IdentifyKind(head)) {
    throw FormatError(fmt::format("this is {}, not {}", actual->description, expected.description));
  }
  throw FormatError(fmt::format("not {}", expected.description));
}

}  // namespace latent::formats
