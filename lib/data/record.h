// Records: the lines of a file, the objects of JSON Lines, the rows of a table or of Parquet, the
// pages of a WET file or of a wiki, or whole files.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_record.h"
#include "formats/table.h"
#include "lib/data/error_counter.h"
#include "lib/data/line_block.h"
#include "lib/data/parquet/library.h"
#include "lib/data/shard.h"

namespace latent::data {

// What the user says of the inputs. Without any field, the records are the lines of a file, and
// the files of a folder. With one, every file is JSON Lines, a table, Parquet, WET or a wiki.
struct RecordInputs {
  std::vector<std::string> paths;
  std::vector<std::string> fields;  // The keys or columns whose values, joined, are the text.
  std::string id_field;
  std::string encoding;  // Empty for UTF-8 without a NUL. See lib/io/encoding.h.
  bool plain = false;    // Lines are text, whatever format they seem to have.
  ErrorPolicy errors;
  Shard shard;
};

// What a tool asks of the reader.
struct RecordRequest {
  // Further fields that every record must have. In JSON they may be of any type.
  std::vector<std::string> value_fields;
  // With the first block, the reader adds to those all its fields that are not yet named.
  bool takes_other_fields = false;
  // Fields that no record may have, since the tool will add them, with the remedy for each.
  struct AddedField {
    std::string name;
    std::string remedy;
  };
  std::vector<AddedField> added_fields;
  std::string parent_field;  // Any object that they will go into. It may be null or missing.

  bool needs_ids = true;           // A shard then has to count the records before it.
  bool needs_one_layout = false;   // All files have the same format and header.
  bool passes_records_on = false;  // All columns of Parquet are read, and not only the named ones.
  bool may_skip_files = true;      // Otherwise only a record can be skipped, whatever the policy.
  bool cuts_long_lines = false;    // See LineReader. Each piece of a line is then a record.
  bool reads_files_whole = true;   // Whether a file in a folder is one record, or has one a line.
  // Each row of a table is a step. So one of empty cells counts, unless only such rows follow, and
  // so does one of numbers that is like the header.
  bool is_series = false;
  // A file whose first line opens so is text, whatever its name: fastText's labelled lines.
  std::string text_prefix;
  size_t block_bytes = 256 << 10;
  uint64_t block_lines = UINT64_MAX;
};

// The fields that every record must have: those of the text, the request's values, and any id.
// There are none if records are lines or files. Throws an OptionError for settings that do not go
// together.
std::vector<std::string> RequiredFields(const RecordInputs& inputs, const RecordRequest& request);

// How the records of one file are written down.
struct RecordLayout {
  enum class Kind { kLines, kFiles, kJson, kTable, kParquet };

  Kind kind = Kind::kLines;
  formats::TableHeader header;  // These three are for a table.
  std::string header_row;       // As it is stored, with its line end.
  bool has_byte_order_mark = false;
  std::shared_ptr<const ParquetDecoder> parquet;
  bool is_converted = false;  // The text is not the file's own, so its lines are called records.
};

using formats::Field;

struct Record {
  // These four live as long as the block. For a whole file, `raw` is its path.
  std::string_view raw;
  std::string_view line_end;
  std::string_view raw_text;  // In JSON, the parts of `raw` that spell the first field of the text,
  std::string_view raw_parent;  // and any parent field.
  const ParquetRows* rows =
      nullptr;  // In place of those. They live until the next block is parsed.
  // The rest live only while the record is handed over, except that the text of a line is `raw`.
  std::string_view text;
  // The id field; or a file's path within its folder; or else the number of the line or row,
  // counting on from one input to the next.
  Field id;
  std::span<const Field> values;  // One for each of the request's `value_fields`.
  uint64_t line = 0;              // The index in the block of its first line, or of its row.
};

// Consecutive records of one file, or whole files, for one thread to parse.
struct RecordBlock {
  struct File {
    std::string path;
    std::string id;
  };
  struct Row {
    size_t begin;  // In `lines.text`.
    size_t size;
    uint64_t line;
  };

  std::shared_ptr<const RecordLayout> layout;
  LineBlock lines;  // `lines.fraction` counts all the inputs, in any kind of block.
  std::vector<Row> rows;
  std::vector<File> files;
  // For Parquet, whose `lines` count rows and have no text. It throws as reading the file would.
  std::function<std::shared_ptr<const ParquetRows>()> decode;
  std::optional<DataError> unreadable;  // In place of records: why the rest of a file is skipped.
  uint64_t records_before = 0;
  bool opens_inputs = false;  // The first block of the first shard, whose output has any header.

  DataError ErrorIn(const Record& record, const formats::FormatError& error) const;
};

}  // namespace latent::data
