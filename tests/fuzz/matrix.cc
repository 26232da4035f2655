// Matrix Market and UCI corpora. One that is read, written and read again has the same documents.
#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/lda/matrix_entries.h"
#include "formats/limits.h"
#include "lib/lda/files/read_corpus.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

struct Contents {
  formats::MatrixHeader header;
  std::vector<formats::MatrixEntry> entries;
};

Contents Read(std::string_view bytes, bool transpose) {
  const MemoryFile file(bytes);
  data::Context context;
  lda::MatrixReader matrix(file.path(), context, transpose);
  matrix.RequireTermsWithinLimit(0);
  Contents contents{{.rows = matrix.documents(), .columns = matrix.terms()}};
  lda::ReadCorpus(matrix).ForEach([&](const lda::Document& document) {
    for (const auto [term, weight] : document.terms) {
      Expect(document.row < matrix.documents() && term < matrix.terms());
      Expect(weight > 0 && std::isfinite(weight));
      // Only whole weights are written exactly.
      const float whole = std::min<float>(std::ceil(weight), formats::kMaxWeight);
      contents.entries.push_back({document.row, term, whole});
    }
  });
  contents.header.entries = contents.entries.size();
  return contents;
}

}  // namespace

void Matrix(std::string_view bytes) {
  formats::OpensLikeAMatrix(bytes);
  const auto contents = Outcome([&] { return Read(bytes, Dice(bytes).Roll(4) == 1); });
  if (!contents) return;
  std::string written = formats::FormatCoordinateHeader(contents->header);
  for (const formats::MatrixEntry& entry : contents->entries) formats::AppendEntry(entry, written);
  Expect(Read(written, false).entries == contents->entries);
}

}  // namespace latent::fuzz
