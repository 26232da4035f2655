// The sequences that a model is trained on, read once and kept.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/hmm/density.h"
#include "lib/data/context.h"
#include "lib/hmm/sequence_store.h"
#include "lib/simd/random.h"

namespace latent::hmm {

// Of the values that are not missing.
struct ColumnSummary {
  uint64_t count = 0;
  double mean = 0;
  double variance = 0;
  double range = 0;
  // These two come from a sample, and no outlier moves them. Both are above 0.
  double resolution = 1;  // The step to which the values are rounded, or else their closest gap.
  double noise = 1;       // The variance that neighbouring rows suggest for one state.
};

// Messages call all the sequences `name`.
struct Observations {
  // `alphabet` is that of the source, which may add to it.
  Observations(BatchSource& source, const formats::Alphabet& alphabet, std::string name,
               data::Context& context);
  // Measurements, for a density of this type. A column without any value is a DataError.
  Observations(BatchSource& source, formats::Density::Type type, const formats::Alphabet& columns,
               std::string name, data::Context& context);

  bool has_symbols() const { return std::ranges::any_of(frequencies, std::identity()); }
  Frames codebook() const {
    return {distinct_rows, std::max<size_t>(summaries.size() * kWordsPerValue, 1)};
  }

  // For measurements, with any codebook looked up.
  Frames Rows(uint64_t start, size_t count, std::vector<Word>& buffer) const;
  // The values of up to 8,192 rows, in stretches from all over.
  std::vector<double> Sample(simd::Random random) const;

  std::string input;
  SequenceStore sequences;

  formats::Alphabet symbols;
  std::vector<uint64_t> frequencies;  // Of each symbol.

  std::optional<formats::Density> density;  // Only its type and its columns.
  std::vector<ColumnSummary> summaries;
  // Counts and marks often have few distinct rows. Then `sequences` holds their numbers, and an
  // iteration works out each row's densities only once.
  std::vector<Word> distinct_rows;
};

}  // namespace latent::hmm
