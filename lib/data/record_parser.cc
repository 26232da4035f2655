#include "lib/data/record_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/open.h"
#include "lib/data/parquet/fields.h"
#include "lib/data/record_file.h"
#include "lib/data/text_file.h"
#include "lib/data/wiki_file.h"
#include "lib/io/encoding.h"

namespace latent::data {
namespace {

using Kind = RecordLayout::Kind;

[[noreturn]] void Fail(const std::string& cause) { throw formats::FormatError(cause, 1); }

// Whether each line of a TSV row with line breaks would be a whole row too, if quotes were text.
bool IsAlsoSeveralRows(std::string_view row, size_t columns) {
  if (row.find('\n') == std::string_view::npos) return false;
  while (!row.empty()) {
    if (static_cast<size_t>(std::ranges::count(formats::TakeLine(row), '\t')) + 1 != columns)
      return false;
  }
  return true;
}

}  // namespace

RecordParser::RecordParser(const RecordInputs& inputs, const RecordRequest& request,
                           io::Context& context)
    : inputs_(inputs),
      request_(request),
      context_(context),
      names_(RequiredFields(inputs, request)),
      required_(names_.size()) {
  for (const RecordRequest::AddedField& added : request.added_fields) names_.push_back(added.name);
  if (!request.parent_field.empty()) names_.push_back(request.parent_field);
}

ErrorCounter RecordParser::Parse(const RecordBlock& block, const Consumer& consume,
                                 const Consumer& skip) {
  ErrorCounter errors;
  if (const std::optional<DataError> fault = block.decode ? Decode(block) : block.unreadable) {
    errors.Add(*fault, SkipCause::kFile, block.decode ? block.lines.lines : 1);
    return errors;
  }
  const Kind kind = block.layout->kind;
  const std::string_view text = block.lines.text;
  // The parser of JSON checks UTF-8 too, and converted text has no encoding that could be named.
  const bool is_valid =
      inputs_.encoding == io::kBytes || block.layout->is_converted || !formats::FindTextFault(text);
  Record record{.rows = rows_.get()};
  std::array<char, 20> digits{};

  const auto hand_over = [&](const auto& read) {
    const auto reject = [&](const DataError& error) {
      errors.SkipOrFail(error, suspected_, inputs_.errors.on_error);
      if (skip)
        skip({.raw = record.raw,
              .line_end = record.line_end,
              .rows = record.rows,
              .line = record.line});
    };
    try {
      read();
    } catch (const formats::FormatError& error) {
      return reject(block.ErrorIn(record, error));
    } catch (const DataError& error) {
      return reject(error);
    } catch (const io::IoError& error) {
      return reject(DataError(error));
    }
    try {
      suspected_ = SkipCause::kContent;
      consume(record);
      errors.AddGood();
    } catch (const formats::FormatError& error) {
      reject(block.ErrorIn(record, error));
    }
  };
  // Takes the record's bytes, with their line end, and its index in the block.
  const auto parse = [&](std::string_view stored, uint64_t index) {
    const size_t ending = stored.ends_with("\r\n") ? 2 : stored.ends_with('\n') ? 1 : 0;
    record.text = record.raw = stored.substr(0, stored.size() - ending);
    record.line_end = stored.substr(record.raw.size());
    if (request_.needs_ids) {
      const char* end =
          std::to_chars(digits.begin(), digits.end(), block.records_before + index + 1).ptr;
      record.id.type = Field::Type::kNumber;
      record.id.raw = record.id.text = {digits.data(), end};
    }
    if (kind == Kind::kJson && formats::Trimmed(record.raw).empty()) return;
    hand_over([&] {
      if (!is_valid) RequireValid(record.raw);
      suspected_ = SkipCause::kSyntax;
      if (kind == Kind::kJson) ReadObject(record);
      if (kind == Kind::kTable) ReadRow(*block.layout, record);
      if (kind == Kind::kParquet) ReadParquetRow(*block.layout, record);
    });
  };

  if (kind == Kind::kFiles) {
    for (const RecordBlock::File& file : block.files) hand_over([&] { ReadFile(file, record); });
  } else if (kind == Kind::kTable) {
    FindColumns(block.layout);
    for (size_t i = 0; i < block.rows.size(); ++i) {
      record.line = block.rows[i].line;
      parse(text.substr(block.rows[i].begin, block.rows[i].size), i);
    }
  } else if (kind == Kind::kParquet) {
    FindColumns(block.layout);
    for (; record.line < rows_->count; ++record.line) parse("", record.line);
  } else {
    for (size_t at = 0, end = 0; at < text.size(); at = end, ++record.line) {
      end = std::min(text.find('\n', at), text.size() - 1) + 1;
      parse(text.substr(at, end - at), record.line);
    }
  }
  return errors;
}

// Returns the fault of rows that are to be skipped.
std::optional<DataError> RecordParser::Decode(const RecordBlock& block) {
  try {
    rows_.reset();
    rows_ = block.decode();
    return std::nullopt;
  } catch (const DataError& error) {
    if (!inputs_.errors.skips() || !request_.may_skip_files) throw;
    return error;
  }
}

// A NUL is valid UTF-8, but far more often a sign of UTF-16, so it needs the encoding to be named.
void RecordParser::RequireValid(std::string_view text) {
  suspected_ = SkipCause::kEncoding;
  if (inputs_.encoding.empty() || (inputs_.encoding != io::kBytes && !formats::IsUtf8(text))) {
    formats::RequireUtf8Text(text, formats::kNameTheEncoding);
  }
}

void RecordParser::ReadFile(const RecordBlock::File& file, Record& record) {
  record = {
      .raw = file.path, .line_end = "\n", .id = {.type = Field::Type::kString, .text = file.id}};
  suspected_ = SkipCause::kFile;
  io::Input input = OpenWithoutFields(file.path, context_);
  if (!inputs_.plain && IsWikiDump(input))
    throw DataError(file.path, "this is a wiki's dump", "read its articles with --field text");
  ExpectText(input, inputs_.encoding);
  record.text = text_ = input.ReadAll(formats::kMaxLineBytes);
  InFile(file.path, [&] { RequireValid(text_); });
  suspected_ = SkipCause::kContent;
  if (!inputs_.plain) RequirePlainText(file.path, text_);
}

void RecordParser::ReadObject(Record& record) {
  if (!json_) json_ = std::make_unique<formats::JsonRecordParser>(names_);
  const std::span<const Field> fields = json_->Parse(record.raw);
  suspected_ = SkipCause::kField;
  for (size_t i = 0; i < required_; ++i) {
    if (fields[i].type == Field::Type::kMissing)
      Fail("the record has no field " + formats::Quote(names_[i]));
  }
  for (size_t i = required_; const auto& [name, remedy] : request_.added_fields) {
    if (fields[i++].type != Field::Type::kMissing)
      throw formats::FormatError("the record already has a field " + formats::Quote(name), 1,
                                 remedy);
  }
  record.raw_text = fields.front().raw;
  if (!request_.parent_field.empty()) {
    const Field::Type type = fields.back().type;
    if (type != Field::Type::kObject && type != Field::Type::kNull && type != Field::Type::kMissing)
      Fail(fmt::format("the field {} is not an object", formats::Quote(request_.parent_field)));
    record.raw_parent = fields.back().raw;
  }
  PickFields(fields, record);
}

void RecordParser::FindColumns(const std::shared_ptr<const RecordLayout>& layout) {
  if (std::exchange(table_, layout) == layout) return;
  columns_.clear();
  for (size_t i = 0; i < required_; ++i) {
    columns_.push_back(layout->parquet ? *FindLeaf(layout->parquet->leaves, names_[i])
                                       : *layout->header.Find(names_[i]));
  }
  cells_.assign(required_, {Field::Type::kString});
}

void RecordParser::ReadRow(const RecordLayout& layout, Record& record) {
  const formats::TableHeader& header = layout.header;
  const std::span<const std::string_view> cells = splitter_.Split(record.raw, header.separator);
  if (header.separator == '\t' && IsAlsoSeveralRows(record.raw, header.names.size())) {
    Fail(
        "a quote here and one further down either enclose one cell or are text; save the table as "
        "CSV");
  }
  if (cells.size() != header.names.size()) {
    Fail(fmt::format(
        "the row has {} cells and the header {}; quote any cell that holds {} or a line break",
        cells.size(), header.names.size(),
        header.separator == '\t' ? "a tab" : formats::Quote({&header.separator, 1})));
  }
  for (size_t i = 0; i < required_; ++i) cells_[i].text = cells[columns_[i]];
  PickFields(cells_, record);
}

void RecordParser::ReadParquetRow(const RecordLayout& layout, Record& record) {
  suspected_ = SkipCause::kField;
  numbers_.clear();
  for (size_t i = 0; i < required_; ++i) {
    const size_t leaf = columns_[i];
    const Field& cell = cells_[i] = ReadField(names_[i], layout.parquet->leaves[leaf],
                                              rows_->columns[leaf], record.line, numbers_);
    const bool is_utf8 =
        formats::IsUtf8(cell.text) && std::ranges::all_of(cell.items, formats::IsUtf8);
    if (!is_utf8 && inputs_.encoding != io::kBytes)
      Fail(fmt::format("the column {} is not valid UTF-8", formats::Quote(names_[i])));
  }
  PickFields(cells_, record);
}

void RecordParser::PickFields(std::span<const Field> fields, Record& record) {
  suspected_ = SkipCause::kField;
  const size_t texts = inputs_.fields.size();
  text_.clear();
  record.text = {};
  for (size_t i = 0; i < texts; ++i) {
    if (fields[i].type == Field::Type::kNull) continue;
    if (fields[i].type != Field::Type::kString)
      Fail(fmt::format("the field {} is not a string", formats::Quote(names_[i])));
    record.text =
        texts == 1 ? fields[i].text : text_.append(text_.empty() ? "" : " ").append(fields[i].text);
  }
  record.values = fields.subspan(texts, request_.value_fields.size());
  if (inputs_.id_field.empty()) return;
  record.id = fields[required_ - 1];
  if (record.id.type == Field::Type::kArray || record.id.type == Field::Type::kObject) {
    Fail(fmt::format("the field {} is not a single value", formats::Quote(inputs_.id_field)));
  }
}

}  // namespace latent::data
