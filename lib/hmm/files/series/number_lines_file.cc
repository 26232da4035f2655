// A series as lines of numbers without a header, such as numpy.savetxt writes.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/measurement.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/table.h"
#include "lib/hmm/files/series/series_file.h"

namespace latent::hmm {
namespace {

using formats::FormatError;

class NumberLinesFile final : public SeriesFile {
 public:
  NumberLinesFile(const SeriesOpening& opening, io::Input input)
      : opening_(opening),
        reader_(std::move(input), {opening.path}, 256 << 10, UINT64_MAX, opening.options.encoding) {
  }

  bool Next(SeriesBlock& block, size_t /*rows*/) override {
    block.Clear();
    while (block.runs.empty() && reader_.Next(lines_))
      ForEachRow(lines_, opening_.options, block,
                 [&](std::string_view line) { Read(line, block); });
    return !block.runs.empty() || block.errors.count() > 0;
  }

 private:
  void Read(std::string_view line, SeriesBlock& block) {
    const std::string_view text = formats::Stripped(line);
    if (text.starts_with('#') && !formats::IsMissingMark(text.substr(0, 4))) return;
    if (text.empty()) {
      follows_gap_ = columns.size() > 0;
      return;
    }
    if (follows_gap_) {
      throw FormatError("the empty line above may be a missing value, or end a sequence", 0,
                        "write NA for the one, or give each sequence a file");
    }
    if (columns.size() == 0) Settle(line);
    Split(line);
    if (cells_.size() != columns.size()) {
      throw FormatError(
          fmt::format("a row has {} values, but should have {}", cells_.size(), columns.size()), 1);
    }
    values_.clear();
    for (const std::string_view cell : cells_)
      values_.push_back(formats::ParseMeasurement(cell, opening_.request.type, separator_));
    block.AddValues(values_, opening_.request.type, columns);
    block.AddRow("");
  }

  // The first row decides the separator and the number of columns.
  void Settle(std::string_view line) {
    const SequenceOptions& options = opening_.options;
    const auto has = [&](std::string_view text) { return line.find(text) != line.npos; };
    const bool has_blanks = formats::Trimmed(line).find(' ') != line.npos && !has(", ");
    const bool is_alone = opening_.request.columns.size() == 1;
    separator_ = options.separator.value_or(has(";")                               ? ';'
                                            : has("\t")                            ? '\t'
                                            : has(",") && !has_blanks && !is_alone ? ','
                                                                                   : ' ');
    Split(line);
    size_t index = 0;
    bool counts_from_zero = cells_.size() > 1;
    for (const std::string_view cell : cells_) {
      counts_from_zero = counts_from_zero && cell == std::to_string(index++);
      try {
        formats::ParseMeasurement(cell, opening_.request.type, ';');
      } catch (const FormatError&) {
        throw FormatError(
            "this is no row of numbers: " + formats::Quote(line), 0,
            "name the columns or keys to read with --columns, or give the --input-format");
      }
    }
    const bool is_whole = opening_.request.type == formats::Density::Type::kPoisson ||
                          opening_.request.type == formats::Density::Type::kBernoulli;
    if (counts_from_zero && !options.header && (!is_whole || cells_.size() > 2)) {
      throw FormatError("this row may only number the columns", 0,
                        "name those to read with --columns, or else give --no-header");
    }
    if (separator_ == ',' && !options.separator && cells_.size() == 2 && !has(".") && !has(", ") &&
        !is_whole && opening_.request.columns.size() == 0) {
      throw FormatError(formats::Quote(line) + " may be two numbers, or one with a decimal comma",
                        0, "name the --separator: comma for two, or space for one");
    }
    opening_.Pick(formats::Alphabet::Numbers(cells_.size()), columns);
  }

  void Split(std::string_view line) {
    cells_.clear();
    if (separator_ != ' ') {
      const std::span<const std::string_view> cells = splitter_.Split(line, separator_);
      return cells_.assign(cells.begin(), cells.end());
    }
    for (std::string_view cell; !(cell = formats::TakeField(line)).empty();) cells_.push_back(cell);
  }

  SeriesOpening opening_;
  data::LineReader reader_;
  data::LineBlock lines_;
  char separator_ = ' ';
  bool follows_gap_ = false;
  formats::RowSplitter splitter_;
  std::vector<std::string_view> cells_;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<SeriesFile> OpenNumberLines(const SeriesOpening& opening, io::Input input) {
  return std::make_unique<NumberLinesFile>(opening, std::move(input));
}

}  // namespace latent::hmm
