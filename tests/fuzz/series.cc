// Series as tables, .npy, lines of numbers, bedGraph and ChromHMM's files. What is read is what a
// density can take, and does not depend on where a batch ends.
#include <array>
#include <string>
#include <utility>

#include "lib/hmm/files/series/series_reader.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {

void Series(std::string_view bytes) {
  using Format = hmm::SeriesOptions::Format;
  constexpr size_t kMaxFrames = 1 << 12;  // One row of bedGraph can stand for any number.
  Dice dice(bytes);
  const MemoryFile file(bytes);
  const auto type =
      static_cast<formats::Density::Type>(dice.Roll(formats::kDensityNames.size()) - 1);
  const auto carry =
      dice.Roll(2) == 1 ? hmm::SeriesRequest::Carry::kCells : hmm::SeriesRequest::Carry::kInterval;
  for (const Format format :
       {Format::kTable, Format::kNumbers, Format::kBedGraph, Format::kChromHmm}) {
    hmm::SequenceOptions options{.series = {.format = format}};
    if (format == Format::kTable) options.series.columns = {"x"};
    if (dice.Roll(2) == 1) options.series.bin_width = dice.Roll(11) - 1;
    if (dice.Roll(2) == 1) options.errors.on_error = data::OnError::kSkip;
    const auto read = [&](size_t capacity) {
      data::Context context;
      std::pair<std::string, std::string> seen;
      hmm::SeriesRequest request = hmm::RequestFor(type, options);
      request.carry = carry;
      request.carried = Into(seen.second);
      hmm::SeriesReader reader({file.path()}, options, request, context);
      size_t frames = 0;
      for (hmm::SequenceBatch batch; reader.Next(batch, capacity);) {
        frames += batch.frames().size();
        if (frames > kMaxFrames) throw formats::FormatError("enough");
        const std::string_view values = batch.frames().bytes();
        Expect(format == Format::kChromHmm ||
               !formats::FindValueFault(type, values, batch.frames().columns()));
        seen.first += values;
      }
      return seen;
    };
    Expect(Outcome([&] { return read(3); }) == Outcome([&] { return read(1000); }));
  }
}

}  // namespace latent::fuzz
