#include "lib/data/record_file.h"

#include <utility>

#include "formats/file_kind.h"
#include "formats/warc.h"
#include "lib/data/file_format.h"
#include "lib/data/parquet/parquet_file.h"
#include "lib/data/text_file.h"
#include "lib/data/wet_file.h"
#include "lib/data/wiki_file.h"

namespace latent::data {

std::unique_ptr<RecordFile> OpenRecordFile(const std::string& path, io::Context& context,
                                           const Overlap& overlap, const RecordInputs& inputs,
                                           const RecordRequest& request,
                                           std::optional<LineReader> opened) {
  if (!opened) {
    const bool has_fields = !RequiredFields(inputs, request).empty();
    io::Input input = has_fields ? io::Input(path, context) : OpenWithoutFields(path, context);
    if (input.StartsWith(formats::kParquetFile.magic))
      return OpenParquetFile(std::move(input), overlap, inputs, request);
    if (has_fields && input.StartsWith(formats::kWarcMagic))
      return OpenWetFile(std::move(input), TextPart(path, context, overlap).text, request);
    if (!inputs.plain && IsWikiDump(input))
      return OpenWikiDump(std::move(input), TextPart(path, context, overlap).text, has_fields,
                          request);
    // A download that failed leaves an empty file, which would pass for JSON Lines.
    if (has_fields && FormatOfName(path) == FileFormat::kParquet)
      InFile(input.name(), [&] { formats::RequireKind(input.Peek(64), formats::kParquetFile); });
    opened.emplace(std::move(input), InputPart{path}, request.block_bytes, request.block_lines,
                   inputs.encoding);
  }
  return std::make_unique<TextFile>(path, context, overlap, inputs, request, *std::move(opened));
}

io::Input OpenWithoutFields(const std::string& path, io::Context& context) {
  io::Input input(path, context);
  if (input.StartsWith(formats::kParquetFile.magic))
    throw DataError(input.name(), "this is a Parquet file", "name the text's column with --field");
  return input;
}

}  // namespace latent::data
