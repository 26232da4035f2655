#include "lib/lda/files/bag_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/lda/files/read_corpus.h"
#include "lib/lda/files/vocabulary.h"

namespace latent::lda {
namespace {

std::string OpeningOf(std::string_view text) {
  constexpr size_t kLongest = 240;
  if (text.size() <= kLongest) return std::string(text);
  size_t end = kLongest;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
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
      records_(inputs.text, io::Unconverted(), {.block_lines = 2048}),
      lexicon_(model, inputs.tokenized) {
  const std::string& path = inputs.text.paths.front();
  const bool needs_matrix = inputs.transpose || !inputs.vocabulary.empty() || !inputs.ids.empty();
  data::LineReader* lines = records_.OnlyFile();
  if (lines != nullptr && (needs_matrix || IsMatrix(path, *lines))) {
    const bool has_banner = formats::IsBanner(lines->PeekLines(1));
    try {
      ReadMatrix(MatrixReader(path, std::move(*lines), inputs.transpose), inputs, model);
    } catch (const data::DataError& error) {
      if (has_banner || needs_matrix) throw;
      throw std::runtime_error(fmt::format("{} (if it is text, add --plain)", error.what()));
    }
  } else if (needs_matrix) {
    throw std::invalid_argument("--vocab, --ids and --transpose are for one matrix, not for text");
  } else {
    data::InFile(io::DisplayName(path), [&] { lexicon_.RequireReachable(); });
  }
}

void BagReader::ReadMatrix(MatrixReader matrix, const BagInputs& inputs,
                           const formats::TopicModel& model) {
  matrix.KeepShard(shard());
  rows_ = matrix.kept_documents();
  next_row_ = rows_.begin;
  if (shard().is_last()) matrix.RequireAllEntries(pool_);
  if (!inputs.ids.empty()) row_ids_ = ReadDocumentIds(inputs.ids, matrix);
  std::optional<Vocabulary> vocabulary;
  if (!inputs.vocabulary.empty())
    vocabulary.emplace(inputs.vocabulary, matrix.terms()).RequireFit(matrix);
  const bool by_word = vocabulary && !model.words.empty();
  if (!by_word) RequireSameTerms(matrix, model, vocabulary);
  corpus_ = ReadCorpus(matrix, pool_, observer_);
  if (!by_word) return;
  corpus_ = Renumber(*corpus_, vocabulary->WordsOf(corpus_->term_totals(), &model),
                     lexicon_.index(), model.terms);
}

bool BagReader::Read(Batch& batch) {
  batch.bags.clear();
  return corpus_ ? ReadRows(batch.bags) : records_.Next(batch.records);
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
  RequireProse(batch.records, records_.inputs());
  Tokenizer tokenizer(lexicon_);
  batch.skipped = records_.MakeParser().Parse(batch.records, [&](const data::Record& record) {
    const bool is_string = record.id.type == data::Field::Type::kString;
    batch.bags.push_back(
        {.id = {std::string(is_string ? record.id.text : record.id.raw), !is_string},
         .opening = OpeningOf(record.text),
         .terms = tokenizer.CountTerms(record.text)});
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
                                         : batch.records.lines.fraction});
}

void BagReader::Report() const {
  skipped_.Conclude(records_.inputs().errors, observer_);
  observer_.Note(fmt::format("{} documents, {} without a known word", documents_, wordless_));
}

}  // namespace latent::lda
