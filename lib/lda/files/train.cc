#include "lib/lda/files/train.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/lda/files/checkpoint_file.h"
#include "lib/lda/files/vocabulary.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/gpu/device.h"
#include "lib/lda/train/corpus_checksum.h"
#include "lib/lda/train/trainer.h"
#include "lib/lda/variational/kernels.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

// This rank's documents, with the word of each term if those are known.
struct NamedCorpus {
  Corpus corpus;
  std::vector<std::string> words;
  formats::MatrixHeader header;
};

// Each rank opens its own copy of a file, and arrays of different sizes cannot be summed.
void RequireSameOnAllRanks(uint32_t checksum, std::string_view flag, parallel::Ranks& ranks) {
  if (std::ranges::count(ranks.EachOf(checksum), checksum) == ranks.size()) return;
  throw std::runtime_error(fmt::format("{}: the ranks see different files under this name", flag));
}

// A matrix for an update must have counted every word of the model, and must add no word that text
// could not give afterwards.
void RequireSameWords(const NamedCorpus& matrix, std::span<const double> term_totals,
                      const formats::TopicModel& base, const std::string& name) {
  const auto refuse = [&](std::string_view cause) {
    throw data::DataError(name, fmt::format("{}; give --update the text itself, or count that with "
                                            "lda-corpus --vocab MODEL",
                                            cause));
  };
  const formats::MatrixHeader& header = matrix.header;
  if (header.token_rules && base.token_rules && header.token_rules != base.token_rules) {
    refuse(fmt::format("it was cut into words with {}, but the model with {}",
                       FormatTokenRules(*header.token_rules), FormatTokenRules(*base.token_rules)));
  }
  if (!header.token_rules && base.token_rules) {
    const TermIndex known(base.words);
    for (size_t term = 0; term < matrix.words.size(); ++term) {
      const std::string& word = matrix.words[term];
      if (term_totals[term] == 0 || known.Has(word) || CanProduce(*base.token_rules, word))
        continue;
      refuse(fmt::format("the model's rules would never give its word {}", formats::Quote(word)));
    }
  }
  // Neither another program's matrix nor one of version 1 records its filters.
  if (header.stop_words.empty() && (!header.token_rules || base.token_rules)) return;
  const formats::TokenRules rules = header.token_rules.value_or(formats::TokenRules());
  const StopList stop_list(header.stop_words, rules);
  formats::WordSplitter folder = stop_list.MakeFolder();
  const TermIndex counted(matrix.words);
  for (const std::string& word : base.words) {
    if (word.empty() || counted.Has(word)) continue;
    if (header.rare_words > 0 || stop_list.HasWord(word, folder) || !CanProduce(rules, word)) {
      refuse(fmt::format("its filters may have dropped words that the model knows, such as {}",
                         formats::Quote(word)));
    }
  }
}

NamedCorpus ReadMatrices(const CorpusFiles& files, std::optional<data::LineReader> peeked,
                         const TrainOptions& options, const Workers& workers,
                         const formats::TopicModel* base) {
  const bool by_place = base != nullptr && (base->words.empty() || files.vocabulary.empty());
  std::optional<Vocabulary> vocabulary;
  const auto check_header = [&](const MatrixReader& matrix) {
    if (files.vocabulary.empty()) {
      matrix.RequireTermsWithinLimit(base != nullptr ? base->terms : 0);
    } else {
      if (!vocabulary) vocabulary.emplace(files.vocabulary, matrix.terms());
      vocabulary->RequireFit(matrix);
    }
    constexpr double kOtherBytesPerTerm = 48;  // Its total, its word and a cursor.
    parallel::RequireMemory(
        matrix.terms() * (RowSize(options.topics) * sizeof(float) + kOtherBytesPerTerm),
        fmt::format("a model of {} topics by {} terms", options.topics, matrix.terms()));
    if (by_place) RequireSameTerms(matrix, *base, vocabulary);
  };
  const auto check_entries = [&](const Corpus& corpus, const std::string& name) {
    if (options.algorithm == Algorithm::kGibbs) gibbs::RequireWholeCounts(corpus, name);
  };
  auto [corpus, header] =
      ReadPartition(files, {check_header, check_entries}, workers, std::move(peeked));
  RequireSameOnAllRanks(vocabulary ? vocabulary->checksum() : 0, "--vocab", workers.ranks);
  NamedCorpus named{std::move(corpus), {}, std::move(header)};
  if (by_place) return named;

  const std::string& path = files.inputs.paths.front();
  if (!vocabulary && named.header.words_checksum) {
    vocabulary = Vocabulary::Beside(path, *named.header.words_checksum);
  }
  const std::vector<double> totals = SumTermTotals(named.corpus, workers.ranks);
  if (vocabulary) named.words = vocabulary->WordsOf(totals, base);
  if (base != nullptr) RequireSameWords(named, totals, *base, io::DisplayName(path));
  return named;
}

NamedCorpus Read(const CorpusFiles& files, const CorpusOptions& text_options,
                 const TrainOptions& options, const Workers& workers,
                 const formats::TopicModel* base) {
  const data::RecordInputs& inputs = files.inputs;
  const std::string& path = inputs.paths.front();
  const bool says_text = inputs.plain || !inputs.fields.empty();
  const bool may_be_text = base != nullptr && files.vocabulary.empty() && !files.transpose;
  std::optional<data::RecordReader> text;
  std::optional<data::LineReader> peeked;
  if (may_be_text && inputs.paths.size() == 1) {
    data::LineReader* lines = text.emplace(inputs, io::Unconverted()).OnlyFile();
    if (lines != nullptr && IsMatrix(path, *lines)) {
      peeked = std::move(*lines);
      text.reset();
    }
  } else if (may_be_text && (says_text || std::filesystem::is_directory(path))) {
    text.emplace(inputs, io::Unconverted());
  } else if (may_be_text && std::filesystem::is_regular_file(path)) {
    if (data::LineReader lines({path}, io::Unconverted()); !IsMatrix(path, lines))
      text.emplace(inputs, io::Unconverted());
  }
  if (!text && (!text_options.stop_words.empty() || text_options.min_df > 0)) {
    throw std::invalid_argument("--stop-words and --min-df are for text, not for a matrix");
  }
  if (!text) return ReadMatrices(files, std::move(peeked), options, workers, base);
  const TextCorpus counted(
      *text, text_options, base, [](std::string_view /*ids*/) {}, workers);
  RequireSameOnAllRanks(formats::WordsChecksum(counted.words()), path, workers.ranks);
  return {counted.Partition(), counted.words()};
}

// Numbers the corpus's terms as the model's, followed by the new words that are in use.
void MergeWords(const formats::TopicModel& base, NamedCorpus& named, const Workers& workers) {
  std::vector<std::string> words = base.words;
  if (!named.words.empty()) {
    const std::vector<double> totals = SumTermTotals(named.corpus, workers.ranks);
    const TermIndex known(base.words);
    for (size_t term = 0; term < totals.size(); ++term) {
      if (totals[term] > 0 && !known.Has(named.words[term])) words.push_back(named.words[term]);
    }
    workers.observer.Note(fmt::format("{} new words", words.size() - base.terms));
    named.corpus = Renumber(named.corpus, named.words, TermIndex(words), words.size());
  }
  named.corpus.Widen(base.terms);
  named.words = std::move(words);
  named.header = {.token_rules = base.token_rules,
                  .words_checksum = base.words_checksum,
                  .stop_words = base.stop_words};
  if (base.words_checksum && !named.words.empty()) {
    named.header.words_checksum = formats::WordsChecksum(named.words);
  }
}

}  // namespace

formats::TopicModel Train(const CorpusFiles& files, const CorpusOptions& text_options,
                          const TrainOptions& options, const Workers& workers,
                          const formats::TopicModel* base) {
  if (options.device == DeviceKind::kCuda) gibbs::OpenCudaDevice();  // Fails before the long wait.
  if (base != nullptr && workers.ranks.size() > 1) {
    RequireSameOnAllRanks(formats::Checksum(formats::AsBytes(base->counts)), "--update",
                          workers.ranks);
  }
  NamedCorpus named = Read(files, text_options, options, workers, base);
  TrainOptions with_priors = options;
  if (base != nullptr) {
    MergeWords(*base, named, workers);
    if (options.alpha.empty()) with_priors.alpha = base->alpha;
    if (options.eta == 0) with_priors.eta = base->eta;
  }
  std::optional<formats::TokenRules>& rules = named.header.token_rules;
  if (text_options.tokenized && !rules) rules = formats::kTokenized;
  if (text_options.tokenized && rules->splitting != formats::Splitting::kSpaces) {
    throw std::invalid_argument("--tokenized: lda-corpus did not cut this corpus at spaces");
  }
  auto corpora =
      AddCorpusChecksum(base != nullptr ? base->corpora : std::vector<formats::CorpusChecksum>(),
                        named.corpus, workers.ranks);

  const TrainingJob job(named.corpus, with_priors, workers, base);
  CheckpointFile checkpoints(job);
  formats::TopicModel model = TrainTopics(job, checkpoints);
  if (base != nullptr) {
    model.documents += base->documents;
    model.updates += base->updates;
  }
  model.words = std::move(named.words);
  model.token_rules = rules;
  model.stop_words = std::move(named.header.stop_words);
  model.words_checksum = named.header.words_checksum;
  model.corpora = std::move(corpora);
  return model;
}

}  // namespace latent::lda
