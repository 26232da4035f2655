#include "lib/lda/files/vocabulary.h"

#include <fmt/format.h>

#include "formats/fields.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::lda {
namespace {

// For a dictionary with one id too many, in which each term might get its neighbour's word.
void RefuseIfShifted(const formats::WordId& first, const std::string& file) {
  if (first.id == 1) throw data::DataError(file, "its ids count from 1, but must count from 0");
  // R calls a nameless column x, and pandas 0.
  if (formats::IsHeadingOfWords(first.word) || first.word == "x" ||
      formats::ParseNumber<uint64_t>(first.word)) {
    throw data::DataError(
        file,
        fmt::format("has one word more than the corpus has terms; if {} is a header, remove it",
                    formats::Quote(first.word)));
  }
}

}  // namespace

Vocabulary::Vocabulary(const std::string& path) {
  io::Input input = data::OpenText(path);
  name_ = input.name();
  if (input.StartsWith(formats::kMatrixMarket.magic)) {
    throw data::DataError(name_, "this is a Matrix Market file, not a dictionary");
  }
  entries_ = data::InFile(
      name_, [&] { return formats::ParseWordIds(input.ReadAll(formats::kMaxTextFileBytes)); });
}

uint32_t Vocabulary::checksum() const {
  uint32_t so_far = 0;
  for (const formats::WordId& entry : entries_) {
    so_far = formats::WordsChecksum({&entry.word, 1}, so_far);
  }
  return so_far;
}

void Vocabulary::RequireFit(const MatrixReader& matrix) const {
  if (id_limit() != matrix.terms() && id_limit() == matrix.documents()) {
    const char* advice = matrix.transposed() ? "columns, not its rows; leave out --transpose"
                                             : "rows, not its columns; add --transpose";
    throw data::DataError(matrix.name(),
                          fmt::format("the {} ids of {} match its {}", id_limit(), name_, advice));
  }
  if (id_limit() == matrix.terms() + uint64_t{1}) RefuseIfShifted(entries_.front(), name_);
  matrix.RequireTermsWithinLimit(entries_.size());
  if (const auto recorded = matrix.header().words_checksum; recorded && *recorded != checksum()) {
    throw data::DataError(
        name_,
        fmt::format("this is not the dictionary that lda-corpus wrote with {}", matrix.name()));
  }
}

std::vector<std::string> Vocabulary::WordsOf(std::span<const double> term_totals,
                                             data::Observer& observer) const {
  std::vector<std::string> words(term_totals.size());
  for (const formats::WordId& entry : entries_) {
    if (entry.id < words.size()) words[entry.id] = entry.word;
  }
  size_t unnamed = 0;
  for (size_t term = 0; term < words.size(); ++term) {
    if (!words[term].empty() || term_totals[term] == 0) continue;
    if (term >= id_limit()) {
      throw data::DataError(name_,
                            fmt::format("its ids end at {}, but the corpus uses id {}; is it the "
                                        "dictionary of another corpus?",
                                        id_limit() - 1, term));
    }
    ++unnamed;
  }
  if (unnamed > 0) {
    observer.Warn(fmt::format("{} has no word for {} of the terms in use", name_, unnamed));
  }
  if (id_limit() > words.size()) {
    observer.Warn(
        fmt::format("{} has ids up to {}, but the corpus's end at {}; is it the right dictionary?",
                    name_, id_limit() - 1, words.size() - 1));
  }
  return words;
}

}  // namespace latent::lda
