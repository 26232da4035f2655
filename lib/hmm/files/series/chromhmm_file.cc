// A series in ChromHMM's binary format: a line with the cell type and the chromosome, a line of
// marks, and then a line for each bin, in which a mark is 0, 1, or 2 for missing.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "formats/fields.h"
#include "formats/hmm/sequences/row_writer.h"
#include "formats/table.h"
#include "lib/hmm/files/series/series_file.h"

namespace latent::hmm {
namespace {

using formats::FormatError;

class ChromHmmFile final : public SeriesFile {
 public:
  explicit ChromHmmFile(const SeriesOpening& opening)
      : opening_(opening), reader_(opening.Lines()) {
    constexpr uint64_t kUsualWidth = 200;
    width_ = std::max<uint64_t>(opening.options.series.bin_width.value_or(kUsualWidth), 1);
    has_intervals = true;
  }

  bool Next(SeriesBlock& block, size_t /*rows*/) override {
    block.Clear();
    while (block.runs.empty() && reader_.Next(lines_)) {
      ForEachRow(lines_, opening_.options, block, [&](std::string_view line) {
        line = formats::Trimmed(line);
        if (!line.empty()) places_.empty() ? ReadHeader(line) : ReadBin(line, block);
      });
    }
    return !block.runs.empty() || block.errors.count() > 0;
  }

 private:
  void ReadHeader(std::string_view line) {
    const SeriesRequest& request = opening_.request;
    formats::RowSplitter splitter;
    const std::span<const std::string_view> cells = splitter.Split(line, '\t');
    if (name_.empty()) {
      if (cells.size() != 2)
        throw FormatError("a file of ChromHMM opens with a cell type, a tab and a chromosome");
      cell_type = cells[0];
      const std::string chromosome(cells[1]);
      const bool is_bed = request.carry == SeriesRequest::Carry::kInterval;
      name_ = is_bed ? chromosome : cell_type + '_' + chromosome;
      if (!is_bed)
        cells_ = formats::JoinCells(std::array{cell_type, chromosome}, request.separator);
      return;
    }
    formats::Alphabet marks;
    std::vector<std::string> names = {"cell", "chrom", "start", "end"};
    for (const std::string_view mark : cells) {
      if (const size_t id = marks.size(); mark.empty() || marks.Add(mark) != id)
        throw FormatError(fmt::format("the mark {} has no name of its own", formats::Quote(mark)));
      names.emplace_back(mark);
    }
    marks_ = marks.size();
    places_ = opening_.Pick(marks, columns);
    header = formats::JoinCells(names, request.separator);
  }

  void ReadBin(std::string_view line, SeriesBlock& block) {
    static constexpr std::array<double, 3> kValues = {0, 1, NAN};
    const SeriesRequest& request = opening_.request;
    const uint64_t start = bins_++ * width_;
    bool is_bad = line.size() != 2 * marks_ - 1;
    for (size_t i = 0; i < line.size(); i += 2)
      is_bad |= line[i] < '0' || line[i] > '2' || (i > 0 && line[i - 1] != '\t');
    if (is_bad)
      throw FormatError(fmt::format("a bin needs {} of 0, 1 or 2, between tabs", marks_), 1);

    size_t word = block.words.size();
    block.words.resize(word + places_.size() * kWordsPerValue);
    for (const size_t place : places_) {
      std::memcpy(&block.words[word], &kValues[line[2 * place] - '0'], sizeof(double));
      word += kWordsPerValue;
    }
    block.AddRow(name_);
    if (request.carry == SeriesRequest::Carry::kNothing) return;
    std::string marks;
    if (request.carry == SeriesRequest::Carry::kCells) (marks = '\t') += line;
    std::ranges::replace(marks, '\t', request.separator);
    CarryInterval(request, cells_, {start, start + width_}, marks, block);
  }

  SeriesOpening opening_;
  data::LineReader reader_;
  data::LineBlock lines_;
  uint64_t width_;
  std::string name_;
  std::string cells_;  // The cell type and the chromosome.
  size_t marks_ = 0;
  std::vector<size_t> places_;
  uint64_t bins_ = 0;
};

}  // namespace

std::unique_ptr<SeriesFile> OpenChromHmm(const SeriesOpening& opening) {
  return std::make_unique<ChromHmmFile>(opening);
}

}  // namespace latent::hmm
