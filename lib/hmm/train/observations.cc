#include "lib/hmm/train/observations.h"

#include <cmath>
#include <utility>

#include "formats/text.h"

namespace latent::hmm {
namespace {

constexpr size_t kBytesInMemory = 256 << 20;

void Store(BatchSource& source, size_t capacity, SequenceStore& store, data::Context& context,
           const std::function<void(const SequenceBatch&)>& count) {
  for (SequenceBatch batch; source.Next(batch, capacity);) {
    count(batch);
    batch.ForEachPiece(
        [&](const formats::Piece& piece, Frames frames) { store.Add(batch.input, piece, frames); });
    context.observer().Advance({"reading", store.frames(), UnitOf(batch.width), batch.fraction});
  }
}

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
  Store(source, BatchFrames(1), sequences, context, [&](const SequenceBatch& batch) {
    frequencies.resize(alphabet.size() + 1);  // The last is that of missing symbols.
    for (const Symbol symbol : batch.values) ++frequencies[symbol];
  });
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
  Store(source, BatchFrames(std::max<size_t>(columns.size(), 1) * kWordsPerValue), sequences,
        context, [&](const SequenceBatch& batch) {
          for (size_t column = 0; column < all.size(); ++column) {
            ColumnSums sums = all[column];  // A copy stays in registers.
            sums.Add(batch.frames(), column);
            all[column] = sums;
          }
        });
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
