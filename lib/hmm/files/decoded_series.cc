#include "lib/hmm/files/decoded_series.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "formats/queue_reader.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/files/series/series_reader.h"

namespace latent::hmm {
namespace {

// Sketches the measurements on their way to the decoder.
class ValueTap final : public BatchSource {
 public:
  ValueTap(BatchSource& source, DecodedSeries& series) : source_(source), values_(series.values) {}

  bool Next(SequenceBatch& batch, size_t capacity) override {
    if (!source_.Next(batch, capacity)) return false;
    batch.ForEachPiece([&](const formats::Piece& piece, Frames frames) {
      if (piece.begins && ++sequences_ <= DecodedSeries::kMaxSequences)
        values_.emplace_back(std::min(frames.columns(), DecodedSeries::kMaxColumns));
      for (size_t column = 0; sequences_ == values_.size() && column < values_.back().size();
           ++column) {
        for (size_t frame = 0; frame < frames.size(); ++frame) {
          const double value = frames.Value(frame, column);
          values_.back()[column].Next().Merge({value, value});
        }
      }
    });
    return true;
  }
  void Reject(const SymbolPlace& place, bool is_bad_symbol) override {
    source_.Reject(place, is_bad_symbol);
  }
  bool skips() const override { return source_.skips(); }

 private:
  BatchSource& source_;
  std::vector<std::vector<Buckets<ValueRange>>>& values_;
  uint64_t sequences_ = 0;
};

class StateCounter final : public formats::SequenceWriter {
 public:
  StateCounter(size_t states, formats::ByteQueue* times, DecodedSeries& series)
      : series_(series), frames_(states), runs_(states) {
    if (times != nullptr) times_.emplace(*times);
  }

  void Begin(const formats::SequenceName& name) override {
    if (++series_.sequences <= DecodedSeries::kMaxSequences)
      series_.sketches.push_back({name.Text()});
    last_ = UINT32_MAX;
  }

  void Append(std::span<const uint32_t> states, std::span<const float> /*confidences*/) override {
    series_.frames += states.size();
    for (const State state : states) {
      ++frames_[state];
      runs_[state] += std::exchange(last_, state) != state ? 1 : 0;
      const std::string_view time = times_ ? times_->TakeSized() : "";
      if (series_.sequences > series_.sketches.size()) continue;
      StateCounts& bucket = series_.sketches.back().states.Next();
      if (bucket.counts.empty()) bucket.time = time;
      ++bucket.counts[state];
    }
  }

  void End(const std::optional<formats::SequenceScores>& scores) override {
    // A sequence that is skipped has no states, and does not count.
    if (last_ != UINT32_MAX) series_.log_likelihood += scores.value().likelihood;
  }

  void Finish() override {
    for (State state = 0; state < frames_.size(); ++state)
      series_.occupancy.push_back({frames_[state] / series_.frames, frames_[state] / runs_[state]});
  }

 private:
  DecodedSeries& series_;
  std::optional<formats::QueueReader> times_;
  std::vector<double> frames_;
  std::vector<double> runs_;
  State last_ = 0;
};

}  // namespace

DecodedSeries DecodeSeries(const Model& model, const std::vector<std::string>& inputs,
                           const SequenceOptions& reading, const std::string& time_field,
                           data::Context& context) {
  const formats::HmmParameters& parameters = model.parameters();
  data::SpoolQueue times(context.temp_dir);
  std::unique_ptr<BatchSource> source;
  if (ReadsSeries(parameters, reading)) {
    SeriesRequest request = RequestFor(parameters, reading);
    if (!time_field.empty()) request.carry = SeriesRequest::Carry::kField;
    request.field = time_field;
    request.carried = [&](std::string_view bytes) { times.Push(bytes); };
    source = std::make_unique<SeriesReader>(inputs, reading, std::move(request), context);
  } else {
    if (!time_field.empty()) throw formats::OptionError("only a table has times", "give --columns");
    source = std::make_unique<SequenceReader>(inputs, SymbolCoder::Fixed(parameters.symbols),
                                              reading, context);
  }

  DecodedSeries series;
  ValueTap tap(*source, series);
  StateCounter counter(parameters.states.size(), time_field.empty() ? nullptr : &times, series);
  DecodePaths(model, tap, counter, {.scores = true}, context);
  source->Conclude();
  if (series.frames == 0)
    throw data::NoDataIn(io::DisplayName(inputs.front()), "there is nothing to show");
  counter.Finish();
  return series;
}

}  // namespace latent::hmm
