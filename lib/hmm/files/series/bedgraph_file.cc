// A series in bedGraph, with one track or several. Each chromosome is a sequence, and each bin a
// frame. A row may stand for a run of equal bins, and what no row covers is passed over.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/measurement.h"
#include "formats/hmm/sequences/row_writer.h"
#include "lib/hmm/files/series/series_file.h"

namespace latent::hmm {
namespace {

using formats::FormatError;

class BedGraphFile final : public SeriesFile {
 public:
  explicit BedGraphFile(const SeriesOpening& opening)
      : opening_(opening),
        reader_(opening.Lines()),
        width_(opening.options.series.bin_width.value_or(0)) {
    has_intervals = true;
  }

  bool Next(SeriesBlock& block, size_t rows) override {
    block.Clear();
    while (waiting_.empty() && reader_.Next(lines_))
      ForEachRow(lines_, opening_.options, block, [&](std::string_view line) { Read(line); });
    const bool carries_cells = opening_.request.carry == SeriesRequest::Carry::kCells;
    for (; rows > 0 && !waiting_.empty(); --rows) {
      Row& row = waiting_.front();
      auto& [start, end] = row.interval;
      const uint64_t next = width_ > 0 ? std::min(end, start + width_) : end;
      block.words.insert(block.words.end(), row.words.begin(), row.words.end());
      block.AddRow(row.chromosome);
      std::string cells;
      if (carries_cells) formats::AppendCell(cells, row.chromosome, opening_.request.separator);
      CarryInterval(opening_.request, std::move(cells), {start, next}, row.cells, block);
      start = next;
      if (start == end) waiting_.pop_front();
    }
    return !block.runs.empty() || block.errors.count() > 0;
  }

 private:
  // Its views are into `lines_`.
  struct Row {
    std::string_view chromosome;
    formats::GenomeInterval interval;
    std::vector<Word> words;
    std::string cells;
  };

  void Read(std::string_view text) {
    if (auto names = formats::BedHeaderNames(text); names && places_.empty()) {
      for (std::string_view name; !(name = formats::TakeField(*names)).empty();) names_.Add(name);
      return;
    }
    std::optional<formats::BedLine> line = formats::ParseBedLine(text);
    if (!line) return;
    cells_.clear();
    for (std::string_view cell; !(cell = formats::TakeField(line->rest)).empty();)
      cells_.push_back(cell);
    if (places_.empty()) Settle();
    if (cells_.size() != names_.size()) {
      throw FormatError(
          fmt::format("a row has {} values, but should have {}", cells_.size(), names_.size()), 1);
    }
    const SeriesRequest& request = opening_.request;
    values_.clear();
    for (const size_t place : places_) {
      // bedtools writes a point where it has no value.
      const std::string_view cell = cells_[place] == "." ? "" : cells_[place];
      values_.push_back(formats::ParseMeasurement(cell, request.type, '\t'));
    }
    SeriesBlock checked;
    checked.AddValues(values_, request.type, columns);
    CheckPlace(*line);
    Row& row =
        waiting_.emplace_back(Row{line->chromosome, line->interval, std::move(checked.words)});
    if (request.carry != SeriesRequest::Carry::kCells) return;
    for (const std::string_view cell : cells_)
      formats::AppendCell(row.cells += request.separator, cell, request.separator);
  }

  void Settle() {
    std::vector<std::string> names = names_.Names();
    if (names.empty()) names_ = formats::Alphabet::Numbers(cells_.size());
    for (size_t i = names.size(); i < names_.size(); ++i)
      names.push_back(names_.size() == 1 ? "value" : fmt::format("value{}", i + 1));
    formats::Alphabet shown;
    for (const std::string& name : names) shown.Add(name);
    const formats::Alphabet& wanted = opening_.request.columns;
    const bool picks_shown =
        wanted.size() > 0 && shown.Find(wanted[0]) != formats::Alphabet::kAbsent;
    places_ = opening_.Pick(picks_shown ? shown : names_, columns);
    names.insert(names.begin(), {"chrom", "start", "end"});
    header = formats::JoinCells(names, opening_.request.separator);
  }

  // Only the last bin of a chromosome may be short.
  void CheckPlace(const formats::BedLine& line) {
    const auto [start, end] = line.interval;
    const bool goes_on = line.chromosome == chromosome_;
    if (goes_on && start < end_)
      throw FormatError("this row starts before the one above it ends; sort the file", 0);
    if (opening_.options.series.bin_width) {
      if (goes_on && is_short_) {
        throw FormatError(fmt::format("the row above is not a whole number of bins of {}", width_),
                          0, "give another --bin-width, or --bin-width row");
      }
    } else if ((goes_on && is_short_) || (width_ > 0 && end - start > width_)) {
      throw FormatError("the rows differ in width, so one may be one step or a run of equal bins",
                        0, "give --bin-width N for runs, or --bin-width row");
    } else if (width_ == 0) {
      width_ = end - start;
    }
    is_short_ = width_ > 0 && (end - start) % width_ != 0;
    chromosome_ = line.chromosome;
    end_ = end;
  }

  SeriesOpening opening_;
  data::LineReader reader_;
  data::LineBlock lines_;
  uint64_t width_;  // 0 if each row is a frame, or until the first row has set it.
  formats::Alphabet names_;
  std::vector<size_t> places_;
  std::vector<std::string_view> cells_;
  std::vector<double> values_;
  std::deque<Row> waiting_;

  // Of the row above.
  std::string chromosome_;
  uint64_t end_ = 0;
  bool is_short_ = false;
};

}  // namespace

std::unique_ptr<SeriesFile> OpenBedGraph(const SeriesOpening& opening) {
  return std::make_unique<BedGraphFile>(opening);
}

}  // namespace latent::hmm
