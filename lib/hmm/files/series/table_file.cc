// A series in anything that the record reader reads: CSV, TSV, JSON Lines or Parquet.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/measurement.h"
#include "formats/queue_reader.h"
#include "lib/data/record_reader.h"
#include "lib/hmm/files/input/symbol_coder.h"
#include "lib/hmm/files/series/record_cells.h"
#include "lib/hmm/files/series/series_file.h"
#include "lib/parallel/thread_pool.h"

namespace latent::hmm {
namespace {

using Carry = SeriesRequest::Carry;
using Type = data::Field::Type;

// The values are those of the columns, and then what is carried.
data::RecordRequest RequestOf(const SeriesOpening& opening) {
  const SeriesRequest& wanted = opening.request;
  data::RecordRequest request{.value_fields = wanted.columns.Names(),
                              .needs_ids = false,
                              .passes_records_on = wanted.carry == Carry::kCells,
                              .may_skip_files = false,
                              .is_series = opening.options.id_field.empty()};
  if (wanted.carry == Carry::kField) request.value_fields.push_back(wanted.field);
  for (const std::string& name : opening.options.series.coordinates)
    request.value_fields.push_back(name);
  for (const std::string& name : wanted.added)
    request.added_fields.push_back({name, "set the new columns apart with --prefix"});
  return request;
}

std::string_view TextOf(const data::Field& field) {
  if (field.type == Type::kArray || field.type == Type::kObject)
    throw formats::FormatError("a list or an object is not a single value", 1);
  return field.type == Type::kNull ? "" : field.text;
}

// Spreadsheets add one, which would pass for a huge last step.
void RefuseTotals(std::string_view row, char separator) {
  constexpr std::string_view kLongest = R"("grand total")";
  if (row.substr(0, 1).find_first_of("\"GTgt") != 0) return;
  std::string cell =
      formats::LowerCase(row.substr(0, std::min(row.find(separator), kLongest.size() + 1)));
  std::erase(cell, '"');
  if (cell == "total" || cell == "totals" || cell == "grand total")
    throw formats::FormatError("a row of totals is no step of a series", 1,
                               "remove it, or rename a sequence that is so called");
}

class TableFile final : public SeriesFile {
 public:
  explicit TableFile(const SeriesOpening& opening)
      : opening_(opening),
        reader_({.paths = {opening.path},
                 .id_field = opening.options.id_field,
                 .encoding = opening.options.encoding,
                 .errors = opening.options.errors},
                opening.context, RequestOf(opening)) {
    columns = opening.request.columns;
    has_intervals = !opening.options.series.coordinates.empty();
    if (opening.request.symbols != nullptr) coder_ = SymbolCoder::Fixed(*opening.request.symbols);
  }

  bool Next(SeriesBlock& block, size_t /*rows*/) override {
    if (next_ == filled_) ParseMore();
    if (next_ == filled_) return false;
    std::swap(block, jobs_[next_++].block);
    return true;
  }

 private:
  struct Job {
    data::RecordBlock records;
    SeriesBlock block;
  };

  // The caller is the reading stage of a decoder's pipeline, whose pool cannot be lent. So a file
  // that proves long gets a pool of its own. A pipe does not, since its rows must not wait.
  void ParseMore() {
    if (++rounds_ == 3 && reader_.stored_bytes()) {
      pool_.emplace(opening_.context.threads);
      jobs_.resize(2 * pool_->size());
    }
    next_ = filled_ = 0;
    while (filled_ < jobs_.size() && reader_.Next(jobs_[filled_].records)) ++filled_;
    if (filled_ > 0 && rounds_ == 1) RefuseChromHmm(jobs_.front().records);
    if (filled_ > 0 && header.empty() && opening_.request.carry == Carry::kCells)
      SetHeader(jobs_.front().records);
    if (pool_) return pool_->For(filled_, [&](size_t job, int /*worker*/) { Parse(jobs_[job]); });
    if (filled_ > 0) Parse(jobs_.front());
  }

  // Its first line would pass for a title, and its place on the genome would be lost.
  void RefuseChromHmm(const data::RecordBlock& records) const {
    const formats::TableHeader& found = records.layout->header;
    if (opening_.request.type != formats::Density::Type::kBernoulli || found.separator != '\t' ||
        found.begin == 0 || opening_.options.series.format == SeriesOptions::Format::kTable)
      return;
    throw data::DataError(records.lines.file,
                          "this may be a file of ChromHMM, or a table below a title",
                          "give --input-format chromhmm or table");
  }

  void SetHeader(const data::RecordBlock& records) {
    if (records.layout->kind == data::RecordLayout::Kind::kJson) {
      for (std::string_view rest = records.lines.text; keys_.empty() && !rest.empty();)
        keys_ = formats::JsonKeys(formats::TakeLine(rest));
    }
    RecordCells cells(*records.layout, keys_, opening_.request.separator);
    header = cells.Header();
    separator = cells.separator();
  }

  void Parse(Job& job) const {
    const SeriesRequest& request = opening_.request;
    const data::RecordLayout& layout = *job.records.layout;
    SeriesBlock& block = job.block;
    block.Clear();
    block.fraction = job.records.lines.fraction;
    RecordCells cells(layout, keys_, request.separator);
    std::vector<double> values(columns.size());
    std::string carried;
    formats::PointWatch points;
    block.errors = reader_.MakeParser().Parse(job.records, [&](const data::Record& record) {
      const std::string_view name = TextOf(record.id);
      if (!coder_) RefuseTotals(name.empty() ? record.raw : name, layout.header.separator);
      if (name.empty() && !opening_.options.id_field.empty())
        throw formats::FormatError("the row does not name its sequence", 1);
      const std::span<const data::Field> others = record.values.subspan(columns.size());
      const bool has_interval = request.carry == Carry::kInterval && !others.empty();
      const formats::GenomeInterval interval =
          has_interval ? formats::ParseInterval(TextOf(others[0]), TextOf(others[1]))
                       : formats::GenomeInterval();
      carried.clear();
      if (request.carry == Carry::kCells) cells.Append(carried, record);
      if (request.carry == Carry::kField) carried = TextOf(others[0]);

      AddFrame(record, layout.header.separator, values, block);
      block.AddRow(name);
      for (size_t i = 0; i < columns.size() && layout.header.separator == ';' && !coder_; ++i)
        points.See(record.values[i].text);
      if (has_interval) formats::AppendField(block.carried, interval);
      if (request.carry == Carry::kCells || request.carry == Carry::kField)
        formats::AppendSized(block.carried, carried);
    });
    data::InFile(job.records.lines.file, [&] { points.Conclude(); });
  }

  void AddFrame(const data::Record& record, char stored_separator, std::vector<double>& values,
                SeriesBlock& block) const {
    size_t column = 0;
    try {
      if (coder_) {
        const std::string_view symbol = formats::StrippedToken(TextOf(record.values[0]));
        const bool is_missing = opening_.options.unknown_is_missing &&
                                coder_->Find(symbol) == formats::Alphabet::kAbsent;
        return block.words.push_back(is_missing ? coder_->alphabet().size()
                                                : coder_->Encode(symbol));
      }
      for (; column < values.size(); ++column) {
        values[column] = formats::ParseMeasurement(TextOf(record.values[column]),
                                                   opening_.request.type, stored_separator);
      }
    } catch (const formats::JobError& error) {
      throw formats::FormatError(
          fmt::format("column {}: {}", formats::Quote(columns[column]), error.what()), 1,
          error.remedy());
    }
    block.AddValues(values, opening_.request.type, columns);
  }

  SeriesOpening opening_;
  data::RecordReader reader_;
  std::optional<SymbolCoder> coder_;
  std::vector<std::string> keys_;  // Those of the first record of JSON Lines.
  std::optional<parallel::ThreadPool> pool_;
  std::vector<Job> jobs_ = std::vector<Job>(1);
  size_t filled_ = 0;
  size_t next_ = 0;
  uint64_t rounds_ = 0;
};

}  // namespace

std::unique_ptr<SeriesFile> OpenTable(const SeriesOpening& opening) {
  if (opening.request.columns.size() == 0)
    throw formats::OptionError("a table's columns must be named", "give --columns");
  return std::make_unique<TableFile>(opening);
}

}  // namespace latent::hmm
