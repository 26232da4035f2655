#include "lib/hmm/train/observations.h"

#include <cmath>
#include <utility>

#include "formats/string_table.h"
#include "formats/text.h"

namespace latent::hmm {
namespace {

constexpr size_t kBytesInMemory = 256 << 20;

void Store(const SequenceBatch& batch, std::string_view unit, SequenceStore& store,
           data::Context& context) {
  batch.ForEachPiece(
      [&](const formats::Piece& piece, Frames frames) { store.Add(batch.input, piece, frames); });
  context.observer().Advance({"reading", store.frames(), unit, batch.fraction});
}

class RowCoder {
 public:
  // Replaces the batch's rows with their numbers, unless there are too many.
  bool Encode(SequenceBatch& batch, std::vector<Word>& distinct_rows) {
    constexpr size_t kMaxRows = 1 << 14;
    const Frames frames = batch.frames();
    numbers_.clear();
    for (size_t frame = 0; frame < frames.size(); ++frame) {
      const Frames row = frames.subspan(frame, 1);
      const bool repeats = frame > 0 && row.bytes() == frames.subspan(frame - 1, 1).bytes();
      numbers_.push_back(repeats ? numbers_.back() : table_.Add(row.bytes()));
      if (numbers_.back() * row.width() < distinct_rows.size()) continue;
      if (table_.size() > kMaxRows) return false;
      distinct_rows.insert(distinct_rows.end(), row.words().begin(), row.words().end());
    }
    batch.values.assign(numbers_.begin(), numbers_.end());
    batch.width = 1;
    return true;
  }

 private:
  formats::StringTable table_;
  std::vector<Symbol> numbers_;
};

// The sums are taken about the column's first value, so that few digits cancel.
struct ColumnSums {
  void Add(Frames frames, size_t column) {
    for (size_t frame = 0; frame < frames.size(); ++frame) {
      const double value = frames.Value(frame, column);
      if (std::isnan(value)) continue;
      if (count++ == 0) origin = value;
      low = std::min(low, value);
      high = std::max(high, value);
      firsts += value - origin;
      seconds += (value - origin) * (value - origin);
    }
  }

  uint64_t count = 0;
  double origin = 0;
  double low = INFINITY;
  double high = -INFINITY;
  double firsts = 0;
  double seconds = 0;
};

double Median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

void SetScales(std::vector<double> values, ColumnSummary& summary) {
  constexpr double kMedianOfSquaredDifference = 0.91;  // Of two standard normal variates.
  std::vector<double> steps;
  for (size_t i = 1; i < values.size(); ++i)
    steps.push_back(std::pow(values[i] - values[i - 1], 2));
  std::ranges::sort(values);
  std::vector<double> gaps;
  for (size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) gaps.push_back(values[i] - values[i - 1]);
  }
  if (gaps.empty()) {
    summary.resolution = summary.variance > 0 ? std::sqrt(summary.variance) : 1;
  } else {
    const bool is_rounded = 2 * gaps.size() < values.size();
    summary.resolution = is_rounded ? Median(gaps) : std::ranges::min(gaps);
  }
  const double typical = steps.empty() ? 0 : Median(steps) / kMedianOfSquaredDifference;
  summary.noise = std::max({typical > 0 ? typical : summary.variance,
                            std::pow(summary.resolution, 2) / 6, formats::Density::kMinVariance});
}

}  // namespace

Observations::Observations(BatchSource& source, const formats::Alphabet& alphabet, std::string name,
                           data::Context& context)
    : input(std::move(name)), sequences(kBytesInMemory, context.temp_dir) {
  for (SequenceBatch batch; source.Next(batch, BatchFrames(1));) {
    frequencies.resize(alphabet.size() + 1);  // The last is that of missing symbols.
    for (const Symbol symbol : batch.values) ++frequencies[symbol];
    Store(batch, "symbols", sequences, context);
  }
  symbols = alphabet;
  frequencies.resize(symbols.size());
}

Observations::Observations(BatchSource& source, formats::Density::Type type,
                           const formats::Alphabet& columns, std::string name,
                           data::Context& context)
    : input(std::move(name)),
      sequences(kBytesInMemory, context.temp_dir),
      density({.type = type, .columns = columns}) {
  std::vector<ColumnSums> all(columns.size());
  const size_t width = std::max<size_t>(columns.size(), 1) * kWordsPerValue;
  std::optional<RowCoder> coder;
  if (type == formats::Density::Type::kPoisson || type == formats::Density::Type::kBernoulli)
    coder.emplace();
  const auto stop_coding = [&] {
    sequences.Expand({distinct_rows, width}, kBytesInMemory / 2, context.temp_dir);
    distinct_rows.clear();
    coder.reset();
  };
  for (SequenceBatch batch; source.Next(batch, BatchFrames(width));) {
    for (size_t column = 0; column < all.size(); ++column) {
      ColumnSums sums = all[column];  // A copy stays in registers.
      sums.Add(batch.frames(), column);
      all[column] = sums;
    }
    if (coder && !coder->Encode(batch, distinct_rows)) stop_coding();
    Store(batch, "rows", sequences, context);
  }
  constexpr size_t kWorthCoding = 16;  // Frames for each distinct row.
  if (coder && sequences.frames() < kWorthCoding * distinct_rows.size() / width) stop_coding();
  if (sequences.frames() == 0) throw data::NoDataIn(input, "there are no rows to train on");
  for (const ColumnSums& sums : all) {
    if (sums.count == 0) {
      throw data::DataError(
          input, "there is no value in the column " + formats::Quote(columns[summaries.size()]));
    }
    const double shift = sums.firsts / sums.count;
    summaries.push_back({sums.count, sums.origin + shift,
                         std::max(sums.seconds / sums.count - shift * shift, 0.0),
                         sums.high - sums.low});
  }
  const std::vector<double> sample = Sample(simd::Random(0));
  for (size_t column = 0; column < summaries.size(); ++column) {
    std::vector<double> values;
    for (size_t cell = column; cell < sample.size(); cell += summaries.size()) {
      if (!std::isnan(sample[cell])) values.push_back(sample[cell]);
    }
    SetScales(std::move(values), summaries[column]);
  }
}

Frames Observations::Rows(uint64_t start, size_t count, std::vector<Word>& buffer) const {
  if (distinct_rows.empty()) return sequences.Read(start, count, buffer);
  std::vector<Symbol> numbers;
  return codebook().Gather(sequences.Read(start, count, numbers).words(), buffer);
}

std::vector<double> Observations::Sample(simd::Random random) const {
  constexpr size_t kStretches = 64;
  const size_t columns = summaries.size();
  const size_t length = std::clamp<size_t>(4096 / columns, 8, 128);
  const uint64_t total = sequences.frames();
  const uint64_t distance = std::max<uint64_t>(length, simd::DivideUp(total, kStretches));
  std::vector<double> sample;
  std::vector<Word> words;
  for (uint64_t start = random.Below(distance - length + 1); start < total; start += distance) {
    const Frames frames = Rows(start, std::min<uint64_t>(length, total - start), words);
    for (size_t cell = 0; cell < frames.size() * columns; ++cell)
      sample.push_back(frames.Value(cell / columns, cell % columns));
  }
  return sample;
}

}  // namespace latent::hmm
