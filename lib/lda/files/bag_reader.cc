#include "lib/lda/files/bag_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/lda/files/read_corpus.h"
#include "lib/lda/files/vocabulary.h"
#include "lib/lda/variational/inference.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

Bag::Value ValueOf(const data::Field& field) {
  using Type = data::Field::Type;
  if (field.is_nested) throw formats::FormatError("a list of lists or objects fits no cell", 1);
  if (field.type == Type::kNull) return {"", "null"};
  if (field.type != Type::kString && field.type != Type::kArray)
    return {std::string(field.raw), std::string(field.raw)};
  const std::string text = field.type == Type::kString
                               ? std::string(field.text)
                               : fmt::to_string(fmt::join(field.items, " "));
  return {text, formats::JsonString(text)};
}

data::RecordRequest RecordsFor(const BagRequest& request, const BagInputs& inputs) {
  if ((request.other_fields || !request.fields.empty()) && inputs.records.fields.empty())
    throw formats::OptionError("only records have columns", "name the text's column with --field");
  return {.value_fields = request.fields,
          .takes_other_fields = request.other_fields,
          .needs_one_layout = request.other_fields,
          .passes_records_on = request.other_fields,
          .block_lines = 2048};
}

// The columns were fixed by the first record, so a key that it lacks would be lost.
void RequireKnownKeys(std::string_view record, std::span<const std::string> fields) {
  for (const std::string& key : formats::JsonKeys(record)) {
    if (std::ranges::count(fields, key) > 0) continue;
    throw formats::FormatError(
        fmt::format("the first record lacks the key {}", formats::Quote(key)), 1,
        "name the keys to --carry");
  }
}

}  // namespace

BagReader::BagReader(const BagInputs& inputs, const formats::TopicModel& model,
                     data::Context& context, const BagRequest& request)
    : model_(model),
      context_(context),
      request_(request),
      records_(inputs.records, context, RecordsFor(request, inputs)),
      lexicon_(model, inputs.tokenized) {
  const std::string& path = inputs.records.paths.front();
  const bool needs_matrix = inputs.transpose || !inputs.vocab.empty() || !inputs.ids.empty();
  data::LineReader* lines = records_.OnlyFile();
  if (lines != nullptr && (needs_matrix || IsMatrix(path, *lines))) {
    const bool has_banner = formats::IsBanner(lines->PeekLines(1));
    try {
      ReadMatrix(MatrixReader(path, context, inputs.transpose, std::move(*lines)), inputs);
    } catch (const data::DataError& error) {
      if (has_banner || needs_matrix) throw;
      throw formats::JobError(error.what(), formats::Restatement{formats::WithRemedy(error) +
                                                                 " (if it is text, add --plain)"});
    }
  } else if (needs_matrix) {
    throw formats::OptionError(
        "the input is text, not one matrix",
        formats::Restatement{"--vocab, --ids and --transpose are for one matrix, not for text"});
  } else {
    data::InFile(io::DisplayName(path), [&] { lexicon_.RequireReachable(); });
  }
}

void BagReader::ReadMatrix(MatrixReader matrix, const BagInputs& inputs) {
  matrix.KeepShard(inputs.records.shard);
  rows_ = matrix.kept_documents();
  if (inputs.records.shard.is_last()) matrix.RequireAllEntries();
  if (!inputs.ids.empty()) row_ids_ = ReadDocumentIds(inputs.ids, matrix);
  std::optional<Vocabulary> vocabulary;
  if (!inputs.vocab.empty()) vocabulary.emplace(inputs.vocab, matrix).RequireFit(matrix);
  const bool by_word = vocabulary && !model_.words.empty();
  if (!by_word)
    RequireSameTerms(matrix, request_.columns != nullptr ? *request_.columns : model_, vocabulary);
  corpus_ = ReadCorpus(matrix);
  if (!by_word) return;
  std::vector<std::string> words = vocabulary->WordsOf(corpus_->term_totals(), &model_);
  lexicon_.Respell(words);
  words_ = model_.words;
  if (request_.unknown_words) {
    Tokenizer tokenizer(lexicon_);
    std::ranges::copy_if(words, std::back_inserter(words_), [&](const std::string& word) {
      return !lexicon_.index().Has(word) && tokenizer.IsContentWord(word);
    });
  }
  corpus_ = Renumber(*corpus_, words, TermIndex(words_), words_.size(), context_.temp_dir);
}

void BagReader::Run(const std::function<void(Bag&, Fitter&, std::string& text)>& work,
                    const std::function<void(std::span<const Bag>, std::string_view text)>& write) {
  struct Batch {
    data::RecordBlock records;
    data::Interval rows;  // Or these, of a matrix.
    Corpus::Block block;
    std::vector<Bag> bags;
    data::ErrorCounter skipped;
    std::string text;
  };
  std::vector<Fitter> fitters(context_.pool().size());
  uint64_t documents = 0;
  uint64_t wordless = 0;
  data::ErrorCounter skipped;
  uint64_t next_row = rows_.begin;
  const auto read = [&](Batch& batch) {
    constexpr uint64_t kRows = 64;
    if (!corpus_) return records_.Next(batch.records);
    batch.rows = {next_row, std::min(next_row + kRows, rows_.end)};
    next_row = batch.rows.end;
    return !batch.rows.empty();
  };
  const auto fit = [&](Batch& batch, int worker) {
    batch.bags.clear();
    if (corpus_) {
      ReadRows(batch.rows, batch.block, batch.bags);
    } else {
      batch.skipped = Parse(batch.records, batch.bags);
    }
    batch.text.clear();
    for (Bag& bag : batch.bags) work(bag, fitters[worker], batch.text);
  };
  const auto deliver = [&](Batch& batch) {
    write(batch.bags, batch.text);
    documents += batch.bags.size();
    for (const Bag& bag : batch.bags) wordless += bag.terms.empty() ? 1 : 0;
    skipped.Merge(batch.skipped);
    context_.totals.Add({batch.bags.size(), batch.skipped.counts().by_cause});
    context_.observer().Advance({.phase = "fitting",
                                 .done = documents,
                                 .unit = "documents",
                                 .fraction = corpus_ ? 1.0 * documents / (rows_.end - rows_.begin)
                                                     : batch.records.lines.fraction});
  };
  parallel::RunPipeline<Batch>(context_.pool(), {.read = read, .work = fit, .write = deliver});
  skipped.Conclude(records_.inputs().errors, context_.observer());
  context_.observer().Note(
      fmt::format("{} documents, {} without a known word", documents, wordless));
  constexpr uint64_t kEnoughToJudge = 10;
  if (documents >= kEnoughToJudge && wordless > documents * 3 / 4) {
    context_.observer().Warn(
        fmt::format("{} of the {} documents have none of the model's words", wordless, documents));
  }
}

void BagReader::ForEachInferred(const std::function<void(const Bag&)>& visit) {
  const Inferrer inferrer(model_);
  const auto infer = [&](Bag& bag, Fitter& fitter, std::string& /*text*/) {
    const std::span<const float> theta = inferrer.Infer(bag.terms, fitter);
    bag.theta.assign(theta.begin(), theta.end());
  };
  Run(infer, [&](std::span<const Bag> bags, std::string_view /*text*/) {
    for (const Bag& bag : bags) visit(bag);
  });
}

void BagReader::ReadRows(data::Interval rows, Corpus::Block& block, std::vector<Bag>& bags) const {
  for (uint64_t row = rows.begin; row < rows.end; ++row) {
    bags.push_back({.id = row_ids_.empty() ? std::to_string(row + 1) : row_ids_[row],
                    .id_is_json = row_ids_.empty()});
  }
  for (auto [index, end] = corpus_->BlocksOf(rows.begin, rows.end); index < end; ++index) {
    for (const auto& [row, terms] : corpus_->ReadBlock(index, block)) {
      if (!rows.Holds(row)) continue;
      Bag& bag = bags[row - rows.begin];
      const auto known_end = std::ranges::lower_bound(terms, model_.terms, {}, &TermWeight::term);
      bag.terms.assign(terms.begin(), known_end);
      for (const auto [term, weight] : std::span(known_end, terms.end()))
        bag.unknown[words_[term]] = weight;
    }
  }
}

data::ErrorCounter BagReader::Parse(const data::RecordBlock& block, std::vector<Bag>& bags) const {
  RequireProse(block, records_.inputs());
  Tokenizer tokenizer(lexicon_);
  const bool takes_all_keys =
      request_.other_fields && block.layout->kind == data::RecordLayout::Kind::kJson;
  const std::vector<std::string> named =
      data::RequiredFields(records_.inputs(), records_.request());
  return records_.MakeParser().Parse(block, [&](const data::Record& record) {
    if (takes_all_keys) RequireKnownKeys(record.raw, named);
    const bool is_string = record.id.type == data::Field::Type::kString;
    Bag bag{.id = std::string(is_string ? record.id.text : record.id.raw),
            .id_is_json = !is_string};
    if (request_.text) bag.text = record.text;
    for (const data::Field& field : record.values) bag.values.push_back(ValueOf(field));
    if (request_.grouping)
      bag.values[0].text =
          formats::GroupOf(bag.values[0].text, *request_.grouping, block.layout->header.separator);
    std::vector<std::string> unknown;
    const std::span<const uint32_t> terms =
        tokenizer.FindTerms(record.text, request_.unknown_words ? &unknown : nullptr);
    for (const std::string& word : unknown) ++bag.unknown[word];
    if (request_.sequence) bag.sequence.assign(terms.begin(), terms.end());
    bag.terms = tokenizer.CountFound();
    bags.push_back(std::move(bag));
  });
}

}  // namespace latent::lda
