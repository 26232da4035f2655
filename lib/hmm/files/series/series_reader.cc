#include "lib/hmm/files/series/series_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/hmm/sequences/row_writer.h"
#include "formats/limits.h"
#include "formats/queue_reader.h"
#include "formats/text.h"

namespace latent::hmm {

using Carry = SeriesRequest::Carry;

SeriesRequest RequestFor(formats::Density::Type type, const SequenceOptions& options) {
  SeriesRequest request{.type = type};
  for (const std::string& name : options.series.columns) {
    if (const size_t id = request.columns.size(); request.columns.Add(name) != id)
      throw formats::OptionError(fmt::format("the column {} is named twice", formats::Quote(name)));
  }
  if (request.columns.size() > formats::kMaxColumns)
    throw formats::OptionError(fmt::format("the limit is {} columns", formats::kMaxColumns));
  return request;
}

SeriesRequest RequestFor(const formats::HmmParameters& model, const SequenceOptions& options) {
  SeriesRequest request =
      RequestFor(model.density ? model.density->type : formats::Density::Type(), options);
  if (!model.density) request.symbols = &model.symbols;
  const size_t wanted = model.density ? model.density->columns.size() : 1;
  if (model.density && request.columns.size() == 0) request.columns = model.density->columns;
  if (request.columns.size() != wanted) {
    throw formats::OptionError(
        fmt::format("{} columns are named, but the model has {}", request.columns.size(), wanted));
  }
  // The model's own names mean the same in any order.
  const auto is_named = [&](const std::string& name) {
    return request.columns.Find(name) != formats::Alphabet::kAbsent;
  };
  if (model.density && !model.density->columns.is_numbers() &&
      std::ranges::all_of(model.density->columns.Names(), is_named))
    request.columns = model.density->columns;
  return request;
}

SeriesReader::SeriesReader(const std::vector<std::string>& paths, SequenceOptions options,
                           SeriesRequest request, data::Context& context)
    : options_(std::move(options)),
      request_(std::move(request)),
      context_(context),
      list_(data::ListInputs(paths, {}, {}, context)),
      separator_(request_.separator) {
  while (!file_ && next_file_ < list_.files.size()) {
    OpenNextFile();
    ReadBlock(/*rows=*/1);
  }
}

bool SeriesReader::Next(SequenceBatch& batch, size_t capacity) {
  batch.pieces.clear();
  batch.width =
      request_.symbols != nullptr ? 1 : std::max<size_t>(columns().size(), 1) * kWordsPerValue;
  while (next_run_ == block_.runs.size()) {
    if (!file_ && is_inside_) {
      batch.values.clear();
      batch.input = io::DisplayName(list_.files[next_file_ - 1].path);
      batch.pieces.push_back({name_, 0, /*begins=*/false, /*ends=*/true});
      is_inside_ = false;
      return true;
    }
    if (!file_ && next_file_ == list_.files.size()) return false;
    if (!file_) OpenNextFile();
    ReadBlock(capacity);
  }

  const size_t first_row = next_row_;
  while (next_run_ < block_.runs.size() && capacity > 0 && batch.HasRoomForPiece()) {
    SeriesBlock::Run& run = block_.runs[next_run_];
    if (is_inside_ && run.name != run_name_) {
      if (batch.pieces.empty()) batch.pieces.push_back({name_, 0, /*begins=*/false});
      batch.pieces.back().ends = true;
      is_inside_ = false;
    }
    const bool begins = !std::exchange(is_inside_, true);
    if (begins) BeginSequence(run.name);
    const size_t size = std::min(run.rows, capacity);
    batch.pieces.push_back({name_, size, begins, /*ends=*/false});
    if (block_.carried.empty()) CarryPositions(size);
    if (request_.carry == Carry::kInterval && !block_.carried.empty()) RequireOrder(size);
    position_ += size;
    next_row_ += size;
    capacity -= size;
    run.rows -= size;
    if (run.rows == 0) ++next_run_;
  }
  if (first_row == 0 && next_run_ == block_.runs.size()) {
    batch.values.swap(block_.words);
  } else {
    batch.values.assign(block_.words.data() + first_row * batch.width,
                        block_.words.data() + next_row_ * batch.width);
  }
  const data::InputFile& file = list_.files[next_file_ - 1];
  batch.input = io::DisplayName(file.path);
  if (list_.bytes > 0)
    batch.fraction =
        (bytes_done_ + block_.fraction.value_or(0) * file.bytes) / list_.bytes.value_or(1);
  return true;
}

void SeriesReader::OpenNextFile() {
  file_ = OpenSeriesFile({list_.files[next_file_++].path, options_, request_, context_});
  names_ = formats::StringTable();
}

// At the end of the file, closes it.
void SeriesReader::ReadBlock(size_t rows) {
  next_run_ = next_row_ = 0;
  if (!file_->Next(block_, rows)) {
    block_.Clear();
    file_.reset();
    bytes_done_ += list_.files[next_file_ - 1].bytes;
    return;
  }
  RequireTruePositions();
  context_.totals.Add({.by_cause = block_.errors.counts().by_cause});
  for (const auto& run : block_.runs) context_.totals.good += run.rows;
  errors_.Merge(std::exchange(block_.errors, {}));
  Settle();
  if (!block_.carried.empty()) request_.carried(block_.carried);
}

// Where rows are known only by their positions, none can be left out.
void SeriesReader::RequireTruePositions() const {
  const bool writes_positions = request_.carry == Carry::kInterval
                                    ? !file_->has_intervals
                                    : request_.carry == Carry::kCells && file_->header.empty();
  if (const auto& skipped = block_.errors.first(); skipped && writes_positions) {
    throw data::DataError(formats::JobError(
        skipped->what(), "skipping this row would shift all later positions, so write NA in it"));
  }
}

void SeriesReader::Settle() {
  const std::string header =
      file_->header.empty() ? fmt::format("sequence{}position", request_.separator) : file_->header;
  if (!std::exchange(is_settled_, true)) {
    request_.columns = file_->columns;
    header_ = header;
    cell_type_ = file_->cell_type;
    if (file_->separator != 0) separator_ = file_->separator;
  }
  const auto unmarked = [](std::string_view text) {
    return text.substr(text.starts_with("\uFEFF") ? 3 : 0);
  };
  const std::string input = io::DisplayName(list_.files[next_file_ - 1].path);
  if (request_.carry == Carry::kCells && unmarked(header) != unmarked(header_)) {
    throw data::DataError(
        input,
        "its columns are not those of the first input, so their rows cannot share an output");
  }
  if (request_.carry == Carry::kInterval && file_->cell_type != cell_type_) {
    throw data::DataError(
        input, fmt::format("BED cannot tell its cell type from {}", formats::Quote(cell_type_)),
        "decode the files of one cell type at a time, or write CSV");
  }
}

void SeriesReader::BeginSequence(const std::string& name) {
  const data::InputFile& file = list_.files[next_file_ - 1];
  if (const uint32_t id = names_.size(); names_.Add(name) != id) {
    throw data::DataError(io::DisplayName(file.path),
                          fmt::format("the rows of {} are not together", formats::Quote(name)),
                          "sort them by sequence, and then by time or place");
  }
  run_name_ = name;
  name_ = {name.empty() ? file.name : name};
  position_ = 0;
}

void SeriesReader::CarryPositions(size_t rows) {
  if (request_.carry == Carry::kNothing) return;
  carried_.clear();
  const uint64_t width = std::max<uint64_t>(options_.series.bin_width.value_or(1), 1);
  std::string cells;
  formats::AppendCell(cells, name_.stem, separator_);
  const size_t opening = (cells += separator_).size();
  for (uint64_t position = position_; position < position_ + rows; ++position) {
    if (request_.carry == Carry::kInterval) {
      formats::AppendField(carried_,
                           formats::GenomeInterval{position * width, (position + 1) * width});
    } else {
      cells.resize(opening);
      formats::AppendSized(carried_, cells += fmt::format_int(position + 1).c_str());
    }
  }
  request_.carried(carried_);
}

void SeriesReader::RequireOrder(size_t rows) {
  formats::ByteReader intervals(
      std::string_view(block_.carried).substr(next_row_ * sizeof(formats::GenomeInterval)));
  for (uint64_t position = position_; position < position_ + rows; ++position) {
    const uint64_t start = intervals.Field<formats::GenomeInterval>("an interval").start;
    if (std::exchange(last_start_, start) <= start || position == 0) continue;
    throw SymbolPlace{io::DisplayName(list_.files[next_file_ - 1].path), name_, position}.Error(
        "this row starts before the one above it", "sort the file");
  }
}

void SeriesReader::Reject(const SymbolPlace& place, bool /*is_bad_symbol*/) {
  throw place.Error("impossible: no path through the model produces this value here");
}

void SeriesReader::Conclude() { errors_.Conclude(options_.errors, context_.observer(), "rows"); }

}  // namespace latent::hmm
