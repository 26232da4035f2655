#include "formats/table.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr size_t kNone = std::string_view::npos;

struct Cell {
  enum class Quotes { kAbsent, kEnclose, kStray, kStillOpen };

  Quotes quotes;
  size_t end;  // At its separator, its LF or the end of the text.
};

// The cell with which `text` opens. One whose quotes do not enclose it ends as if it had none.
Cell ScanCell(std::string_view text, char separator) {
  const auto unquoted = [&](Cell::Quotes quotes) {
    const auto ends_cell = [&](char c) { return c == separator || c == '\n'; };
    return Cell{quotes, static_cast<size_t>(std::ranges::find_if(text, ends_cell) - text.begin())};
  };
  size_t at = text.find_first_not_of(' ');
  if (at == kNone || text[at] != '"') return unquoted(Cell::Quotes::kAbsent);
  const size_t size = EndOfQuotes(text.substr(at), /*may_span_lines=*/true);
  if (size == kNone) return unquoted(Cell::Quotes::kStillOpen);
  at = std::min(text.find_first_not_of(" \r", at + size), text.size());
  const bool ends_cell = at == text.size() || text[at] == separator || text[at] == '\n';
  return ends_cell ? Cell{Cell::Quotes::kEnclose, at} : unquoted(Cell::Quotes::kStray);
}

std::string CaseFolded(std::string_view name) {
  const std::string text(name);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return folded ? reinterpret_cast<const char*>(folded.get()) : text;
}

// The row that starts at `begin`, read as a header with this separator.
std::optional<TableHeader> HeaderAt(std::string_view text, size_t begin, char separator) {
  const std::string_view row = text.substr(begin, RowLength(text.substr(begin), separator));
  RowSplitter splitter;
  std::span<const std::string_view> cells;
  try {
    cells = splitter.Split(row, separator);
  } catch (const FormatError&) {
    return std::nullopt;
  }
  TableHeader header{cells.size() > 1 ? separator : kNoSeparator, {}, begin, begin + row.size()};
  for (const std::string_view cell : cells) header.names.emplace_back(Stripped(cell));
  return header;
}

}  // namespace

size_t EndOfQuotes(std::string_view text, bool may_span_lines) {
  size_t end = 0;
  while (end < text.size() && text[end] == '"') {
    const size_t closing = text.find('"', end + 1);
    end = closing == kNone ? kNone : closing + 1;
  }
  return may_span_lines || text.substr(0, end).find('\n') == kNone ? end : 0;
}

size_t RowLength(std::string_view text, char separator, bool is_all) {
  // Only a quote can carry a row past its line, so the cells of other lines are not looked at.
  const std::string_view line = text.substr(0, text.find('\n'));
  for (size_t at = line.find('"') == kNone ? line.size() : 0;; ++at) {
    const Cell cell = ScanCell(text.substr(at), separator);
    if (cell.quotes == Cell::Quotes::kStillOpen && !is_all) return kNone;
    at += cell.end;
    if (at == text.size()) return is_all ? at : kNone;
    if (text[at] == '\n') return at + 1;
  }
}

std::string_view StoredCell(std::string_view row, char separator, size_t column) {
  for (; column > 0; --column) row.remove_prefix(ScanCell(row, separator).end + 1);
  return row.substr(0, ScanCell(row, separator).end);
}

bool IsBlankRow(std::string_view row, char separator) {
  for (size_t at = 0; at < row.size(); ++at) {
    if (row.substr(at, 2) == R"("")" && !row.substr(at + 2).starts_with('"')) {
      ++at;
    } else if (row[at] != separator && !IsWhitespace(row[at])) {
      return false;
    }
  }
  return true;
}

std::span<const std::string_view> RowSplitter::Split(std::string_view row, char separator) {
  if (row.ends_with('\n')) row.remove_suffix(1);
  cells_.clear();
  unescaped_.clear();
  unescaped_.reserve(row.size());  // It never moves under the views.
  for (bool is_last = false; !is_last;) {
    const Cell cell = ScanCell(row, separator);
    std::string_view text = StrippedToken(row.substr(0, cell.end));
    is_last = cell.end == row.size();
    row.remove_prefix(is_last ? row.size() : cell.end + 1);
    if (cell.quotes == Cell::Quotes::kEnclose) {
      text = text.substr(1, text.size() - 2);
      if (text.find('"') != kNone) {
        const size_t start = unescaped_.size();
        for (size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1) unescaped_ += text[at];
        text = std::string_view(unescaped_).substr(start);
      }
    } else if (cell.quotes != Cell::Quotes::kAbsent && (separator == ',' || separator == ';')) {
      throw FormatError(fmt::format("the quotes of the cell {} do not enclose it; inside a quoted "
                                    "cell, write \" as \"\"",
                                    Quote(text)),
                        1);
    }
    cells_.push_back(text);
  }
  return cells_;
}

void ForEachRow(std::string_view text, char separator,
                const std::function<void(std::span<const std::string_view>)>& visit,
                size_t first_line) {
  RowSplitter splitter;
  for (size_t line = first_line; !text.empty();) {
    const std::string_view row = text.substr(0, RowLength(text, separator));
    text.remove_prefix(row.size());
    try {
      if (!IsBlankRow(row, separator)) visit(splitter.Split(row, separator));
    } catch (const FormatError& error) {
      throw FormatError(error.what(), error.line() == 0 ? 0 : line, error.remedy());
    }
    line += std::ranges::count(row, '\n');
  }
}

std::optional<size_t> TableHeader::Find(std::string_view name) const {
  std::vector<size_t> found;
  for (const bool folds : {false, true}) {
    const std::string wanted = folds ? CaseFolded(name) : std::string(name);
    for (size_t i = 0; i < names.size(); ++i) {
      if ((folds ? CaseFolded(names[i]) : names[i]) == wanted) found.push_back(i);
    }
    if (found.size() > 1) throw FormatError(fmt::format("two columns are named {}", Quote(name)));
    if (found.size() == 1) return found.front();
  }
  return std::nullopt;
}

std::optional<TableHeader> FindHeader(std::string_view text, std::span<const std::string> columns) {
  std::string_view rest = text;
  for (size_t line = 0; line <= kMaxTitleLines && !rest.empty(); ++line, TakeLine(rest)) {
    std::optional<TableHeader> widest;
    for (const char separator : {',', ';', '\t'}) {
      std::optional<TableHeader> header = HeaderAt(text, text.size() - rest.size(), separator);
      const auto is_named = [&](const std::string& column) {
        return header->Find(column).has_value();
      };
      if (header && (!widest || header->names.size() > widest->names.size()) &&
          std::ranges::all_of(columns, is_named)) {
        widest = std::move(header);
      }
    }
    if (widest) return widest;
  }
  return std::nullopt;
}

bool OpensLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first != kNone && std::string_view("=+-@").find(text[first]) != kNone &&
         !std::isfinite(ParseNumber<double>(text).value_or(NAN));
}

void AppendQuotedCell(std::string& out, std::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == kNone && Trimmed(text) == text) {
    out += text;
    return;
  }
  out += '"';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

void AppendCsvCell(std::string& out, std::string_view text) {
  if (OpensLikeFormula(Trimmed(text))) return AppendQuotedCell(out, "'" + std::string(text));
  AppendQuotedCell(out, text);
}

void AppendLoneCell(std::string& out, std::string_view row) {
  if (ScanCell(row, kNoSeparator).quotes == Cell::Quotes::kEnclose) {
    out += Trimmed(row);
  } else {
    AppendQuotedCell(out, StrippedToken(row));
  }
}

}  // namespace latent::formats
