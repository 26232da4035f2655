#include "lib/lda/files/bag_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/data_error.h"
#include "lib/lda/files/read_corpus.h"
#include "lib/lda/files/vocabulary.h"
#include "lib/lda/term_counter.h"

namespace latent::lda {
namespace {

std::vector<std::string> ReadIds(const std::string& path, const MatrixReader& matrix) {
  std::vector<std::string> ids;
  data::LineReader lines({path});
  for (data::LineBlock block; lines.Next(block);) {
    for (std::string_view text = block.text; !text.empty();)
      ids.push_back(formats::ParseTsvField(formats::TakeLine(text)));
  }
  while (ids.size() > matrix.documents() && formats::Trimmed(ids.back()).empty()) ids.pop_back();
  if (ids.size() != matrix.documents()) {
    throw data::DataError(
        io::DisplayName(path),
        fmt::format("{} ids, but {} has {} documents; give one a line, with no header", ids.size(),
                    matrix.name(), matrix.documents()));
  }
  return ids;
}

std::string OpeningOf(std::string_view text) {
  constexpr size_t kLongest = 240;
  if (text.size() <= kLongest) return std::string(text);
  size_t end = kLongest;
  while ((text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)) + "…";
}

}  // namespace

double Bag::Tokens() const {
  double tokens = 0;
  for (const TermWeight& entry : terms) tokens += entry.weight;
  return tokens;
}

BagReader::BagReader(const BagInputs& inputs, const formats::TopicModel& model,
                     parallel::ThreadPool& pool, data::Observer& observer)
    : pool_(pool),
      observer_(observer),
      shard_(inputs.text.shard),
      text_(inputs.text),
      index_(model.words),
      rules_(TokenRulesOf(model)) {
  if (auto matrix = text_.TakeMatrix(inputs.transpose)) {
    ReadMatrix(*matrix, inputs, model);
  } else if (inputs.transpose || !inputs.vocabulary.empty() || !inputs.ids.empty()) {
    throw std::invalid_argument("--vocab, --ids and --transpose are for one matrix, not for text");
  } else if (model.words.empty()) {
    throw data::DataError(
        io::DisplayName(inputs.text.paths.front()),
        "not a matrix, and the model has no words to read text with; train it with --vocab");
  }
}

void BagReader::ReadMatrix(MatrixReader& matrix, const BagInputs& inputs,
                           const formats::TopicModel& model) {
  rows_ = matrix.kept_documents();
  next_row_ = rows_.begin;
  if (shard_.is_last()) matrix.RequireAllEntries(pool_);
  if (!inputs.ids.empty()) row_ids_ = ReadIds(inputs.ids, matrix);
  if (inputs.vocabulary.empty()) {
    RequireSameTerms(matrix, model, observer_);
    corpus_ = ReadCorpus(matrix, pool_, observer_);
    return;
  }
  if (model.words.empty())
    throw data::DataError(matrix.name(),
                          "the model has no words to match --vocab with; leave it out");
  const Vocabulary vocabulary(inputs.vocabulary);
  vocabulary.RequireFit(matrix);
  const Corpus own = ReadCorpus(matrix, pool_, observer_);
  corpus_ = Renumber(own, vocabulary.WordsOf(own.term_totals(), observer_), index_, model.terms);
}

bool BagReader::Read(Batch& batch) {
  batch.bags.clear();
  return corpus_ ? ReadRows(batch.bags) : text_.Next(batch.text);
}

bool BagReader::ReadRows(std::vector<Bag>& bags) {
  constexpr size_t kRows = 64;
  for (; next_row_ < rows_.end && bags.size() < kRows; ++next_row_) {
    Bag& bag = bags.emplace_back();
    bag.id = row_ids_.empty() ? DocumentId{std::to_string(next_row_ + 1)}
                              : DocumentId{std::move(row_ids_[next_row_]), false};
    if (const Document* document = PeekRow(); document != nullptr && document->row == next_row_) {
      bag.terms.assign(document->terms.begin(), document->terms.end());
      ++next_in_block_;
    }
  }
  return !bags.empty();
}

// The next row that is not empty, or null.
const Document* BagReader::PeekRow() {
  if (next_in_block_ == block_.documents().size()) {
    if (next_block_ == corpus_->blocks()) return nullptr;
    corpus_->ReadBlock(next_block_++, block_);
    next_in_block_ = 0;
  }
  return &block_.documents()[next_in_block_];
}

void BagReader::Fill(Batch& batch) const {
  if (corpus_) return;
  TermCounter counter(index_, rules_);
  batch.skipped = text_.Parse(batch.text, [&](DocumentId id, std::string_view text) {
    Bag& bag = batch.bags.emplace_back(Bag{.id = std::move(id), .opening = OpeningOf(text)});
    bag.terms = counter.Count(text);
  });
}

void BagReader::Count(const Batch& batch) {
  documents_ += batch.bags.size();
  for (const Bag& bag : batch.bags) wordless_ += bag.terms.empty() ? 1 : 0;
  skipped_.Merge(batch.skipped);
  observer_.Advance({.phase = "fitting",
                     .done = documents_,
                     .unit = "documents",
                     .fraction = corpus_ ? 1.0 * documents_ / (rows_.end - rows_.begin)
                                         : batch.text.lines.fraction});
}

void BagReader::Report() const {
  constexpr uint64_t kEnoughToJudge = 10;
  if (shard_.is_whole()) skipped_.RefuseIfAll(documents_ + skipped_.count());
  skipped_.Report(observer_, DocumentTextReader::kSkippedSummary);
  const std::string totals =
      fmt::format("{} documents, {} without a known word", documents_, wordless_);
  if (documents_ >= kEnoughToJudge && wordless_ == documents_) {
    observer_.Warn(totals + "; is it the right model?");
  } else {
    observer_.Note(totals);
  }
}

}  // namespace latent::lda
