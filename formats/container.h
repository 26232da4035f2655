// The envelope of our own model files: a magic number, a version, and tagged sections that are
// checksummed and aligned for mapping. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/bytes.h"
#include "formats/file_kind.h"

namespace latent::formats {

struct Section {
  std::string_view tag;  // Four characters.
  std::string_view bytes;
};

void WriteContainer(const FileKind& kind, uint32_t version, std::span<const Section> sections,
                    const ByteSink& sink);

// A view of a container whose bytes outlive it and start on an 8-byte boundary.
class Container {
 public:
  // Checks the kind, the version, the length, and every checksum.
  Container(std::string_view bytes, const FileKind& kind, uint32_t newest_version);

  uint32_t version() const { return version_; }

  // Readers skip tags they do not know, so adding an optional section needs no new version.
  std::optional<std::string_view> Find(std::string_view tag) const;
  std::string_view Require(std::string_view tag) const;

  // The section as exactly `count` values.
  template <class T>
  std::span<const T> RequireArray(std::string_view tag, uint64_t count) const {
    return AsArray<T>(RequireItems(tag, count, sizeof(T)));
  }

 private:
  std::string_view RequireItems(std::string_view tag, uint64_t count, size_t item_size) const;

  uint32_t version_;
  std::vector<Section> sections_;
};

}  // namespace latent::formats
