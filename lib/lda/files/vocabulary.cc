#include "lib/lda/files/vocabulary.h"

#include <fmt/format.h>

#include <filesystem>

#include "formats/limits.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::lda {
namespace {

const char* TransposeAdvice(const MatrixReader& matrix) {
  return matrix.transposed() ? "leave out --transpose" : "add --transpose";
}

}  // namespace

Vocabulary::Vocabulary(const std::string& path, const MatrixReader& matrix)
    : name_(io::DisplayName(path)) {
  const std::string text =
      data::OpenText(path, matrix.context()).ReadAll(formats::kMaxTextFileBytes);
  if (formats::IsBanner(text)) {
    throw data::DataError(name_, "this is a Matrix Market file, not a dictionary");
  }
  dictionary_ = data::InFile(name_, [&] { return formats::ParseDictionary(text, matrix.terms()); });
}

std::optional<Vocabulary> Vocabulary::Beside(const std::string& path,
                                             const MatrixReader& matrix) try {
  const auto checksum = matrix.header().words_checksum;
  const std::string beside = path.substr(0, path.rfind(".mm")) + "_wordids.txt";
  if (!checksum || !std::filesystem::is_regular_file(beside)) return std::nullopt;
  Vocabulary vocabulary(beside, matrix);
  if (vocabulary.checksum() != checksum) return std::nullopt;
  return vocabulary;
} catch (const data::DataError&) {
  return std::nullopt;  // The user did not name this file.
}

uint32_t Vocabulary::checksum() const {
  uint32_t so_far = 0;
  for (const formats::WordId& entry : dictionary_.entries) {
    so_far = formats::WordsChecksum({&entry.word, 1}, so_far);
  }
  return so_far;
}

void Vocabulary::RequireFit(const MatrixReader& matrix) const {
  if (id_limit() != matrix.terms() && id_limit() == matrix.documents()) {
    const char* axis = matrix.transposed() ? "columns, not its rows" : "rows, not its columns";
    throw data::DataError(matrix.name(),
                          fmt::format("the {} ids of {} match its {}", id_limit(), name_, axis),
                          TransposeAdvice(matrix));
  }
  if (id_limit() == matrix.terms() + uint64_t{1} && dictionary_.entries.front().id == 1) {
    throw data::DataError(name_, "its ids count from 1, but must count from 0");
  }
  matrix.RequireTermsWithinLimit(dictionary_.entries.size());
  if (const auto recorded = matrix.header().words_checksum; recorded && *recorded != checksum()) {
    throw data::DataError(
        name_,
        fmt::format("this is not the dictionary that lda-corpus wrote with {}", matrix.name()));
  }
}

std::vector<std::string> Vocabulary::WordsOf(std::span<const double> term_totals,
                                             const formats::TopicModel* model) const {
  // Under a title, each term of a list would get its neighbour's word.
  const std::string& first = dictionary_.entries.front().word;
  if (dictionary_.is_list && id_limit() > term_totals.size() &&
      (model == nullptr || model->words.front() != first)) {
    throw data::DataError(
        name_,
        fmt::format("has {0} words for {1} terms; if {2} is a header, remove it, and if not, "
                    "keep the first {1} lines",
                    id_limit(), term_totals.size(), formats::Quote(first)));
  }
  std::vector<std::string> words(term_totals.size());
  for (const formats::WordId& entry : dictionary_.entries) {
    if (entry.id < words.size()) words[entry.id] = entry.word;
  }
  for (size_t term = 0; term < words.size(); ++term) {
    if (!words[term].empty() || term_totals[term] == 0) continue;
    throw data::DataError(name_, fmt::format("has no word for id {}, which the corpus uses; is it "
                                             "the dictionary of another corpus?",
                                             term));
  }
  return words;
}

void RequireSameTerms(const MatrixReader& matrix, const formats::TopicModel& model,
                      const std::optional<Vocabulary>& vocabulary) {
  const auto checksum = vocabulary ? vocabulary->checksum() : matrix.header().words_checksum;
  const auto expected =
      model.words.empty() ? model.words_checksum : formats::WordsChecksum(model.words);
  const auto refuse = [&](std::string_view cause) {
    throw data::DataError(matrix.name(), cause,
                          vocabulary ? "the model has no words to match --vocab with"
                                     : "give its dictionary with --vocab");
  };
  if (checksum && expected && checksum != expected) refuse("its columns are not the model's terms");
  if (matrix.terms() == model.terms) return;
  const std::string sizes =
      fmt::format("it has {} terms and the model {}", matrix.terms(), model.terms);
  if (matrix.documents() == model.terms) {
    throw data::DataError(matrix.name(), sizes + ", so it is the wrong way round",
                          TransposeAdvice(matrix));
  }
  if (!vocabulary || matrix.terms() > model.terms || vocabulary->id_limit() < model.terms) {
    refuse(sizes);
  }
}

std::vector<std::string> ReadDocumentIds(const std::string& path, const MatrixReader& matrix) {
  const std::string name = io::DisplayName(path);
  const std::string text = data::OpenText(path, matrix.context()).ReadAll();
  std::vector<std::string> ids;
  for (std::string_view rest = text; !rest.empty();) {
    ids.push_back(formats::ParseTsvField(formats::TakeLine(rest)));
  }
  while (ids.size() > matrix.documents() && formats::Trimmed(ids.back()).empty()) ids.pop_back();
  data::InFile(name, [&] {
    // pandas calls a nameless column "0", and leaves the heading of its row numbers empty.
    for (const auto& columns : std::vector<std::vector<std::string>>{{"id"}, {"0", ""}}) {
      const auto header = formats::FindHeader(text, columns);
      if (!header || (header->names.size() == 1 && ids.size() == matrix.documents())) continue;
      const size_t column = *header->Find(columns[0]);
      ids.clear();
      const auto add = [&](std::span<const std::string_view> cells) {
        if (cells.size() != header->names.size()) {
          throw formats::FormatError("expected a cell for each heading", 1);
        }
        ids.emplace_back(cells[column]);
      };
      return formats::ForEachRow(std::string_view(text).substr(header->end), header->separator, add,
                                 1 + std::count(text.data(), &text[header->end], '\n'));
    }
  });
  if (ids.size() == matrix.documents()) return ids;
  throw data::DataError(
      name, fmt::format("{} ids, but {} has {} documents; give one a line, or a column 'id'",
                        ids.size(), matrix.name(), matrix.documents()));
}

}  // namespace latent::lda
