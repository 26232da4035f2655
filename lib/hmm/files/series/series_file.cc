#include "lib/hmm/files/series/series_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <numeric>
#include <utility>

#include "formats/fields.h"
#include "formats/file_kind.h"
#include "formats/limits.h"
#include "formats/queue_reader.h"
#include "formats/utf8_check.h"
#include "lib/data/file_format.h"
#include "lib/io/codec.h"

namespace latent::hmm {
namespace {

using Format = SeriesOptions::Format;

Format FormatOfName(const std::string& path) {
  std::string name = formats::LowerCase(path.substr(path.rfind('/') + 1));
  if (io::CompressionForName(name)) name.resize(name.rfind('.'));
  if (name.ends_with(".npy")) return Format::kNumbers;
  if (name.ends_with(".bedgraph") || name.ends_with(".bdg") || name.ends_with(".bg") ||
      name.ends_with(".bed"))
    return Format::kBedGraph;
  return name.ends_with("_binary.txt") ? Format::kChromHmm : Format::kDefault;
}

}  // namespace

void SeriesBlock::Clear() {
  runs.clear();
  words.clear();
  carried.clear();
  errors = {};
}

void SeriesBlock::AddValues(std::span<const double> values, formats::Density::Type type,
                            const formats::Alphabet& columns) {
  const std::string_view bytes = formats::AsBytes(values);
  if (const auto fault = formats::FindValueFault(type, bytes, values.size())) {
    throw formats::FormatError(
        fmt::format("column {}: {}", formats::Quote(columns[fault->column]), fault->cause), 1);
  }
  const std::span<const Word> more = formats::AsArray<Word>(bytes);
  words.insert(words.end(), more.begin(), more.end());
}

void SeriesBlock::AddRow(std::string_view name) {
  if (runs.empty() || runs.back().name != name) runs.push_back({std::string(name), 0});
  ++runs.back().rows;
}

data::LineReader SeriesOpening::Lines() const {
  return {{path}, context, 256 << 10, UINT64_MAX, options.encoding};
}

std::vector<size_t> SeriesOpening::Pick(const formats::Alphabet& of_file,
                                        formats::Alphabet& columns) const {
  if (of_file.size() == 0) throw formats::FormatError("there are no columns of values");
  columns = request.columns.size() > 0 ? request.columns : of_file;
  formats::RequireWithinLimit(columns.size(), "columns", formats::kMaxColumns);
  std::vector<size_t> places(columns.size());
  std::iota(places.begin(), places.end(), 0);
  if (of_file.is_numbers() || columns.is_numbers()) {
    if (of_file.size() == columns.size()) return places;
    throw formats::FormatError(
        fmt::format("a row has {} values, but should have {}", of_file.size(), columns.size()));
  }
  for (size_t& place : places) {
    const std::string_view name = columns[place];
    place = of_file.Find(name);
    if (place != formats::Alphabet::kAbsent) continue;
    throw formats::FormatError(
        fmt::format("there is no column {}, only {}", formats::Quote(name),
                    formats::Printable(
                        fmt::format("{:.400}", fmt::to_string(fmt::join(of_file.Names(), ", "))))));
  }
  return places;
}

std::unique_ptr<SeriesFile> OpenSeriesFile(const SeriesOpening& opening) {
  const SequenceOptions& options = opening.options;
  const SeriesRequest& request = opening.request;
  Format format = options.series.format;
  if (format == Format::kDefault) format = FormatOfName(opening.path);
  if (format == Format::kDefault) {
    const bool has_names = request.columns.size() > 0 && !request.columns.is_numbers();
    format = has_names && options.header.value_or(true) ? Format::kTable : Format::kNumbers;
  }
  if (format != Format::kNumbers && options.separator) {
    throw formats::OptionError(
        "a separator can be named only for lines of numbers",
        "a table must have commas, semicolons or tabs, and needs no --separator");
  }
  if (format == Format::kTable) return OpenTable(opening);
  if (request.symbols != nullptr || !request.field.empty() || !options.id_field.empty() ||
      !options.series.coordinates.empty()) {
    throw formats::OptionError(
        io::DisplayName(opening.path) + " is not read as a table, so it has no fields to name",
        "for a table, name the columns of values with --columns");
  }
  if (format == Format::kBedGraph) return OpenBedGraph(opening);
  if (format == Format::kChromHmm) return OpenChromHmm(opening);
  io::Input input(opening.path, opening.context);
  const bool is_npy = input.StartsWith(formats::kNumPyArray.magic);
  return (is_npy ? OpenNpy : OpenNumberLines)(opening, std::move(input));
}

void ForEachRow(const data::LineBlock& lines, const SequenceOptions& options, SeriesBlock& block,
                const std::function<void(std::string_view line)>& read) {
  if (options.encoding.empty())
    data::InBlock(lines, 0,
                  [&] { formats::RequireUtf8Text(lines.text, formats::kNameTheEncoding); });
  block.fraction = lines.fraction;
  std::string_view rest = lines.text;
  for (uint64_t index = 0; !rest.empty(); ++index) {
    try {
      read(formats::TakeLine(rest));
      block.errors.AddGood();
    } catch (const formats::FormatError& error) {
      // A fault without a line is one of the whole file.
      block.errors.SkipOrFail(lines.ErrorAt(index, error.what(), error.remedy()),
                              data::SkipCause::kContent,
                              error.line() == 0 ? data::OnError::kFail : options.errors.on_error);
    }
  }
}

void CarryInterval(const SeriesRequest& request, std::string cells,
                   formats::GenomeInterval interval, std::string_view later_cells,
                   SeriesBlock& block) {
  if (request.carry == SeriesRequest::Carry::kInterval) {
    formats::AppendField(block.carried, interval);
  } else if (request.carry == SeriesRequest::Carry::kCells) {
    (cells += request.separator) += fmt::format_int(interval.start).c_str();
    (cells += request.separator) += fmt::format_int(interval.end).c_str();
    formats::AppendSized(block.carried, cells += later_cells);
  }
}

}  // namespace latent::hmm
