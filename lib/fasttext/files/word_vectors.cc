#include "lib/fasttext/files/word_vectors.h"

#include <fmt/format.h>

#include <optional>

#include "formats/fasttext/word_vectors.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/line_reader.h"

namespace latent::fasttext {

WordVectors ReadWordVectors(const std::string& path, size_t dim) {
  WordVectors vectors;
  std::optional<formats::VectorsHeader> header;
  const auto parse = [&](std::string_view line) {
    if (formats::Trimmed(line).empty()) return;
    if (header) {
      vectors.values.resize(vectors.values.size() + dim);
      vectors.words.emplace_back(
          formats::ParseVectorLine(line, std::span(vectors.values).last(dim)));
      return;
    }
    header = formats::ParseVectorsHeader(line);
    if (header->dim == dim) return;
    throw formats::FormatError(fmt::format(
        "the vectors have {0} dimensions, not {1}; train with -dim {0}", header->dim, dim));
  };

  data::LineReader reader({path}, io::Unconverted());
  for (data::LineBlock block; reader.Next(block);) data::ForEachLine(block, parse);
  if (!header) throw data::DataError(io::DisplayName(path), "is empty");
  if (header->count != vectors.words.size()) {
    throw data::DataError(io::DisplayName(path), fmt::format("declares {} vectors but holds {}",
                                                             header->count, vectors.words.size()));
  }
  return vectors;
}

}  // namespace latent::fasttext
