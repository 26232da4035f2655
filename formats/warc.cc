#include "formats/warc.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {

std::optional<WarcRecord> TakeWarcRecord(std::string_view& bytes) {
  constexpr size_t kMaxHeaderBytes = 1 << 20;
  bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  if (!kWarcMagic.starts_with(bytes.substr(0, kWarcMagic.size())))
    throw FormatError("none starts where the Content-Length before it says");

  WarcRecord record;
  std::optional<uint64_t> length;
  std::string_view rest = bytes.substr(0, kMaxHeaderBytes);
  for (bool is_last = false; !is_last;) {
    if (rest.find('\n') == std::string_view::npos) {
      if (bytes.size() < kMaxHeaderBytes) return std::nullopt;
      throw FormatError("its headers are longer than the limit of 1 MiB");
    }
    const std::string_view line = TakeLine(rest);
    const size_t colon = line.find(':');
    const std::string name = LowerCase(line.substr(0, colon));
    const std::string_view value = Trimmed(line.substr(colon + 1));
    if (name == "warc-type") record.type = value;
    if (name == "warc-target-uri") record.url = value;
    if (name == "warc-record-id") record.id = value;
    if (name == "warc-date") record.date = value;
    if (name == "content-length") length = ParseNumber<uint64_t>(value);
    is_last = line.empty();
  }
  if (!length) throw FormatError("it has no Content-Length");
  RequireWithinLimit(*length, "bytes in a record", kMaxLineBytes);

  const size_t start = rest.data() - bytes.data();
  if (bytes.size() - start < *length) return std::nullopt;
  record.body = bytes.substr(start, *length);
  bytes.remove_prefix(start + *length);
  return record;
}

}  // namespace latent::formats
