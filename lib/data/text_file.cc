#include "lib/data/text_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/file_kind.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/file_format.h"

namespace latent::data {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMaxHeaderBytes = 4096;

std::string_view FirstLine(std::string_view lines) {
  lines.remove_prefix(std::min(lines.find_first_not_of(formats::kWhitespace), lines.size()));
  return formats::Trimmed(formats::TakeLine(lines));
}

// Whether the line is an object, or opens an array or an object that goes on below.
bool IsJson(std::string_view line) {
  if (line == "{" || line == "[" || line.starts_with("[{\"")) return true;
  try {
    if (line.starts_with('{')) formats::JsonRecordParser({}).Parse(line);
    return line.starts_with('{');
  } catch (const formats::FormatError&) {
    return false;
  }
}

// Whether the lines open with the header of a table, since a pipe has no name that would tell. That
// is a row of names, one of which is what the column of a text or its id is usually called; or a
// row of single words above one that has as many cells, or a quoted one, and is not just words.
bool OpensWithHeader(std::string_view lines) {
  const std::string_view header = FirstLine(lines);
  const size_t first = header.find_first_of(",;\t");
  if (first == kNone || header.size() > kMaxHeaderBytes || header.find(", ") != kNone ||
      header.find("; ") != kNone) {
    return false;
  }
  const char separator = header[first];
  for (std::string_view rest = header; !rest.empty();) {
    std::string name = formats::LowerCase(rest.substr(0, rest.find(separator)));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    std::erase(name, '"');
    if (name == "id" || name == "text" || name == "content" || name == "body") return true;
  }
  const std::string_view row = FirstLine(lines.substr(header.end() - lines.begin()));
  return header.find_first_of(" !?0123456789") == kNone && row.find(' ') != kNone &&
         (std::ranges::count(row, separator) == std::ranges::count(header, separator) ||
          row.find(std::string{separator, '"'}) != kNone);
}

// Where the first line starts that opens an object, or an array of them, among those that a title
// could take.
size_t FindJsonLine(std::string_view text) {
  std::string_view rest = text;
  for (size_t lines = 0; lines <= formats::kMaxTitleLines && !rest.empty();) {
    const size_t start = text.size() - rest.size();
    const std::string_view line = formats::Trimmed(formats::TakeLine(rest));
    if (line.starts_with('{') || line.starts_with("[{") || line == "[") return start;
    lines += line.empty() ? 0 : 1;
  }
  return kNone;
}

void DropFront(LineBlock& lines, size_t bytes) {
  const uint64_t count = formats::CountLineFeeds({lines.text.data(), bytes});
  lines.text.erase(0, bytes);
  lines.lines -= count;
  lines.lines_read_before += count;
}

}  // namespace

void RequirePlainText(const std::string& path, std::string_view lines) {
  const std::string_view line = FirstLine(lines);
  const std::optional<FileFormat> named = FormatOfName(path);
  const auto refuse = [&](const std::string& format, const std::string& remedy) {
    throw DataError(io::DisplayName(path), "this is " + format,
                    remedy + ", or add --plain to read its lines as text");
  };
  if (named == FileFormat::kJson || IsJson(line))
    refuse("JSON", "name the text's key with --field");
  if (named == FileFormat::kCsv || named == FileFormat::kTsv || OpensWithHeader(lines)) {
    refuse("a table", "name the text's column with --field");
  }
  if (formats::OpensAsXml(line)) refuse("XML", "take the text out of it first");
  if (line == "WARC/1.0" || line == "WARC/1.1")
    refuse("a web archive", "read a WET file with --field text");
  if (formats::LowerCase(line.substr(0, 16)).starts_with("%%matrixmarket"))
    refuse("a matrix of counts", "give the text itself");
}

TextFile::TextFile(const std::string& path, io::Context& context, const Overlap& overlap,
                   const RecordInputs& inputs, const RecordRequest& request, LineReader opened)
    : path_(path),
      inputs_(inputs),
      request_(request),
      part_(TextPart(path, context, overlap, inputs.encoding)),
      lines_(std::move(opened)) {
  if (std::vector<std::string> fields = RequiredFields(inputs, request); fields.empty()) {
    layout_ = std::make_shared<RecordLayout>();
    lines_to_check_ = inputs.plain ? 0 : 2;
    if (request.cuts_long_lines) lines_.CutLongLines();
  } else {
    FindLayout(std::move(fields));
    owes_header_ = overlap.has_start();
  }
  if (overlap.is_all() || layout_->kind == RecordLayout::Kind::kTable) return;

  // A shard of lines starts where it likes, once it has seen how the file opens.
  for (RecordBlock head; lines_to_check_ > 0 && NextLines(head);) {
  }
  unread_ = {};
  records_ = request.needs_ids ? LinesBefore(path, context, part_.text.begin, inputs.encoding) : 0;
  lines_ = LineReader(part_, context, request.block_bytes, request.block_lines, inputs.encoding);
}

bool TextFile::ReadMore(LineBlock& lines) {
  if (lines.text.empty()) return lines_.Next(lines);
  LineBlock more;
  if (!lines_.Next(more)) return false;
  lines.text += more.text;
  lines.lines += more.lines;
  lines.fraction = more.fraction;
  return true;
}

// A file is JSON Lines if its name says so or a line opens with a bracket, unless a line above that
// one names the columns. Only whole lines are looked at, so the pace of a pipe does not matter.
void TextFile::FindLayout(std::vector<std::string> columns) {
  auto layout = std::make_shared<RecordLayout>(RecordLayout{RecordLayout::Kind::kJson});
  layout_ = layout;
  if (FormatOfName(path_) == FileFormat::kJson) return;
  while (ReadMore(unread_)) {
    const std::string_view text = unread_.text;
    const size_t json = FindJsonLine(text);
    const auto header =
        InBlock(unread_, 0, [&] { return formats::FindHeader(text.substr(0, json), columns); });
    if (header) {
      *layout = {RecordLayout::Kind::kTable, *header,
                 unread_.text.substr(header->begin, header->end - header->begin),
                 lines_.had_byte_order_mark()};
      for (const auto& [name, remedy] : request_.added_fields) {
        if (!InBlock(unread_, 0, [&, &name = name] { return header->Find(name); })) continue;
        throw DataError(unread_.file, "the table already has a column " + formats::Quote(name),
                        remedy);
      }
      return DropFront(unread_, position_ = header->end);
    }
    if (json != kNone) return;
    if (unread_.lines > formats::kMaxTitleLines && !FirstLine(text).empty()) break;
  }
  const std::string_view first = FirstLine(unread_.text);
  if (first.empty()) return;
  if (inputs_.encoding.empty())
    InBlock(unread_, 0, [&] { formats::RequireUtf8Text(first, formats::kNameTheEncoding); });
  for (std::string& column : columns) column = formats::Quote(column);
  throw DataError(
      unread_.file,
      fmt::format("neither JSON Lines nor a table whose header has {}; it opens with {}",
                  fmt::join(columns, " and "), formats::Quote(first)));
}

bool TextFile::Next(RecordBlock& block) {
  block.layout = layout_;
  block.records_before = records_;
  return layout_->kind == RecordLayout::Kind::kTable ? NextRows(block) : NextLines(block);
}

bool TextFile::NextLines(RecordBlock& block) {
  if (!unread_.text.empty()) {
    block.lines = std::exchange(unread_, {});
  } else if (!lines_.Next(block.lines)) {
    return false;
  }
  for (std::string_view rest = block.lines.text; lines_to_check_ > 0 && !rest.empty();) {
    const std::string_view line = FirstLine(formats::TakeLine(rest));
    if (line.empty()) continue;
    const std::string& prefix = request_.text_prefix;
    if (!prefix.empty() && line.find(prefix) != kNone && !line.starts_with('{')) {
      lines_to_check_ = 0;
    } else if (--lines_to_check_ > 0) {
      RequirePlainText(path_, line);
      if (line.size() <= kMaxHeaderBytes) first_line_ = line;
    } else if (!first_line_.empty()) {
      RequirePlainText(path_,
                       fmt::format("{}\n{}", first_line_, line.substr(0, 16 * kMaxHeaderBytes)));
    }
  }
  records_ += block.lines.lines;
  return true;
}

// Where a row starts depends on all the quotes above it, so a shard reads the table from the top.
bool TextFile::NextRows(RecordBlock& block) {
  const char separator = layout_->header.separator;
  const std::string_view header = formats::Trimmed(layout_->header_row);
  const bool drops_header =
      !request_.is_series || header.find_first_not_of("0123456789,;\t") != kNone;
  for (bool is_all = false;;) {
    block.records_before = records_;
    const std::string_view text = unread_.text;
    const size_t data_end =
        request_.is_series ? text.find_last_not_of(std::string{separator, ' ', '\r', '\n'}) + 1 : 0;
    size_t at = 0;
    for (uint64_t line = 0; at < text.size() && position_ + at < part_.text.end;) {
      const size_t size = formats::RowLength(text.substr(at), separator, is_all);
      if (size == kNone) break;
      const std::string_view row = text.substr(at, size);
      bool is_blank = formats::IsBlankRow(row, separator);
      if (is_blank && request_.is_series) {
        if (at >= data_end && !is_all) break;
        is_blank =
            at >= data_end || (separator != formats::kNoSeparator && row.find(separator) == kNone);
      }
      // The header comes again in files that were joined.
      if (!is_blank && !(drops_header && formats::Trimmed(row) == header)) {
        ++records_;
        if (position_ + at >= part_.text.begin) {
          block.rows.push_back({at, size, line});
        } else {
          block.records_before = records_;
        }
      }
      at += size;
      line += std::ranges::count(row, '\n');
    }
    const bool is_over = is_all || position_ + at >= part_.text.end;
    const bool has_block = !block.rows.empty() || (is_over && owes_header_);
    if (has_block) {
      owes_header_ = false;
      block.lines = unread_;
      block.lines.text.resize(at);
    }
    DropFront(unread_, at);
    position_ += at;
    if (has_block || is_over) return has_block;
    // A long row is scanned again only once there is twice as much of it.
    const size_t wanted = unread_.text.size() > request_.block_bytes ? 2 * unread_.text.size() : 0;
    do {
      is_all = !ReadMore(unread_);
    } while (!is_all && unread_.text.size() < wanted);
    if (wanted > 2 * formats::kMaxLineBytes) {
      throw unread_.ErrorAt(0, fmt::format("a quoted cell is not closed within the limit of {} MiB",
                                           formats::kMaxLineBytes >> 20));
    }
  }
}

}  // namespace latent::data
