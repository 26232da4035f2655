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
      firsts += value - origin;
      seconds += (value - origin) * (value - origin);
    }
  }

  uint64_t count = 0;
  double origin = 0;
  double firsts = 0;
  double seconds = 0;
};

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
  if (sequences.frames() == 0) throw data::DataError(input, "there are no rows to train on");
  for (const ColumnSums& sums : all) {
    if (sums.count == 0) {
      throw data::DataError(
          input, "there is no value in the column " + formats::Quote(columns[summaries.size()]));
    }
    const double shift = sums.firsts / sums.count;
    summaries.push_back({sums.count, sums.origin + shift,
                         std::max(sums.seconds / sums.count - shift * shift, 0.0)});
  }
}

}  // namespace latent::hmm
