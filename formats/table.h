// CSV and TSV, as spreadsheets and scripts write them.
//
// This is our own code because a reader of records must know where each row starts and ends without
// parsing it: that is how threads and shards divide a file, and how a row is passed on unchanged.
// libcsv reports cells but not their places, and fast-cpp-csv-parser has no line breaks in cells.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

// The separator of a table with one column, in which a comma is text.
inline constexpr char kNoSeparator = '\n';

// The place after the quote that closes the one with which `text` opens, or npos if the text ends
// first. It is 0 if the text opens with no quote, or if the pair spans lines and may not.
size_t EndOfQuotes(std::string_view text, bool may_span_lines = false);

// The length of the first row of `text`, with its LF. A quoted cell may hold line breaks. Unless
// `is_all` says that no more text follows, the result is npos while the row could still go on.
size_t RowLength(std::string_view text, char separator, bool is_all = true);

// One cell of a row that has it, with its quotes and blanks.
std::string_view StoredCell(std::string_view row, char separator, size_t column);

// Whether the row has only empty cells.
bool IsBlankRow(std::string_view row, char separator);

// Each thread has its own.
class RowSplitter {
 public:
  // The cells of one row, without their quotes or the blanks outside those. They live as long as
  // the row, and until the next call. A quote that opens a cell but does not enclose it is text in
  // TSV, which scripts write without quoting, and in CSV is a FormatError for line 1.
  std::span<const std::string_view> Split(std::string_view row, char separator);

 private:
  std::vector<std::string_view> cells_;
  std::string unescaped_;
};

// Calls `visit` for each row of a whole table that is not blank. A FormatError for line 1 becomes
// one for the line of that row. The table's first line has the number `first_line`.
void ForEachRow(std::string_view text, char separator,
                const std::function<void(std::span<const std::string_view> cells)>& visit,
                size_t first_line = 1);

struct TableHeader {
  char separator = kNoSeparator;
  std::vector<std::string> names;
  size_t begin = 0;  // The header's place in the text, and that of the rows below it.
  size_t end = 0;

  // The column with this name, or else with this name in another case. Two are a FormatError.
  std::optional<size_t> Find(std::string_view name) const;
};

// A title, or the details of an export, may take this many lines above a header.
inline constexpr size_t kMaxTitleLines = 30;

// The first row that names all of the `columns`, between commas, semicolons or tabs.
std::optional<TableHeader> FindHeader(std::string_view text, std::span<const std::string> columns);

// Quotes the text if any separator needs that.
void AppendQuotedCell(std::string& out, std::string_view text);
// The same, with an apostrophe before what a spreadsheet would run.
void AppendCsvCell(std::string& out, std::string_view text);
// Appends the row of a table with one column as a cell that can have neighbours.
void AppendLoneCell(std::string& out, std::string_view row);

// Whether a spreadsheet would take the text for a formula. A number such as -1 is none.
bool OpensLikeFormula(std::string_view text);

}  // namespace latent::formats
