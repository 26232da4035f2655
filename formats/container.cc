#include "formats/container.h"

#include <fmt/format.h>

#include <string>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kTagSize = 4;
constexpr size_t kEntrySize = kTagSize + sizeof(uint32_t) + sizeof(uint64_t);

size_t PaddingAfter(size_t offset) { return -offset % kAlignment; }

}  // namespace

void WriteContainer(const FileKind& kind, uint32_t version, std::span<const Section> sections,
                    const ByteSink& sink) {
  std::string header(kind.magic);
  AppendField(header, version);
  AppendField<uint32_t>(header, sections.size());
  for (const Section& section : sections) {
    header += section.tag;
    AppendField(header, Checksum(section.bytes));
    AppendField<uint64_t>(header, section.bytes.size());
  }
  AppendField(header, Checksum(header));
  sink(header);

  size_t previous_size = header.size();
  for (const Section& section : sections) {
    sink(std::string(PaddingAfter(previous_size), '\0'));
    sink(section.bytes);
    previous_size = section.bytes.size();
  }
}

Container::Container(std::string_view bytes, const FileKind& kind, uint32_t newest_version) {
  RequireKind(bytes, kind);
  ByteReader reader(bytes.substr(kind.magic.size()));
  const auto offset = [&] { return bytes.size() - reader.remaining(); };

  version_ = reader.Field<uint32_t>("its header");
  const auto count = reader.Field<uint32_t>("its header");
  ByteReader table(reader.Take(count, kEntrySize, "its header"));
  const uint32_t header_checksum = Checksum(bytes.substr(0, offset()));
  if (reader.Field<uint32_t>("its header") != header_checksum) {
    throw FormatError("damaged: the header fails its checksum");
  }
  if (version_ > newest_version) {
    throw FormatError(fmt::format("format version {} needs a newer Latent; this one reads up to {}",
                                  version_, newest_version));
  }

  for (uint32_t i = 0; i < count; ++i) {
    const std::string_view tag = table.Take(1, kTagSize, "its header");
    const auto checksum = table.Field<uint32_t>("its header");
    const auto size = table.Field<uint64_t>("its header");
    const std::string what = "section " + Quote(tag);
    const std::string_view padding = reader.Take(PaddingAfter(offset()), 1, what);
    sections_.push_back({tag, reader.Take(size, 1, what)});
    if (padding.find_first_not_of('\0') != std::string_view::npos ||
        Checksum(sections_.back().bytes) != checksum) {
      throw FormatError(fmt::format("damaged: {} fails its checksum", what));
    }
  }
  if (reader.remaining() > 0) {
    throw FormatError(fmt::format("damaged: {} bytes follow the end", reader.remaining()));
  }
}

std::optional<std::string_view> Container::Find(std::string_view tag) const {
  for (const Section& section : sections_) {
    if (section.tag == tag) return section.bytes;
  }
  return std::nullopt;
}

std::string_view Container::Require(std::string_view tag) const {
  if (const auto bytes = Find(tag)) return *bytes;
  throw FormatError(fmt::format("damaged: section {} is missing", Quote(tag)));
}

std::string_view Container::RequireItems(std::string_view tag, uint64_t count,
                                         size_t item_size) const {
  const std::string_view bytes = Require(tag);
  if (bytes.size() % item_size != 0 || bytes.size() / item_size != count) {
    throw FormatError(fmt::format("damaged: section {} has the wrong size", Quote(tag)));
  }
  return bytes;
}

}  // namespace latent::formats
