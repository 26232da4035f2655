#include "lib/lda/files/train.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/file_format.h"
#include "lib/data/folder.h"
#include "lib/lda/files/checkpoint_file.h"
#include "lib/lda/files/corpus_partition.h"
#include "lib/lda/files/read_corpus.h"
#include "lib/lda/files/vocabulary.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/gpu/device.h"
#include "lib/lda/train/trainer.h"
#include "lib/lda/variational/kernels.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

// Each rank opens its own copy of a file, and arrays of different sizes cannot be summed.
void RequireSameOnAllRanks(uint32_t checksum, std::string_view flag, parallel::Ranks& ranks) {
  if (std::ranges::count(ranks.EachOf(checksum), checksum) == ranks.size()) return;
  throw formats::JobError(
      "the ranks see different files under one name",
      formats::Restatement{fmt::format("{}: the ranks see different files under this name", flag)});
}

// A matrix for an update must have counted every word of the model, and must add no word that text
// could not give afterwards.
void RequireSameWords(const NamedCorpus& matrix, std::span<const double> term_totals,
                      const formats::TopicModel& base, bool lacks_rare_words,
                      const std::string& name) {
  const auto refuse = [&](std::string_view cause) {
    throw data::DataError(
        name, cause, "give --update the text itself, or count that with lda-corpus --vocab MODEL");
  };
  const formats::MatrixHeader& header = matrix.header;
  if (header.token_rules && base.token_rules && header.token_rules != base.token_rules) {
    refuse(fmt::format("it was cut into words with {}, but the model with {}",
                       FormatTokenRules(*header.token_rules), FormatTokenRules(*base.token_rules)));
  }
  if (header.token_rules && header.phrases != base.phrases)
    refuse("its phrases are not the model's");
  if (!header.token_rules && base.token_rules) {
    if (matrix.corpus.has_fractions())
      refuse("it holds weights, but the model holds counts of words");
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
    if (lacks_rare_words || stop_list.HasWord(word, folder) || !CanProduce(rules, word)) {
      refuse(fmt::format("its filters may have dropped words that the model knows, such as {}",
                         formats::Quote(word)));
    }
  }
}

NamedCorpus Read(const TrainFiles& files, const TrainOptions& options,
                 const formats::TopicModel* base, data::Context& context, parallel::Ranks& ranks) {
  OpenedCorpus opened = OpenCorpus(files, context);
  if (!opened.text)
    return ReadMatrices(files, std::move(opened.peeked), options, base, context, ranks);
  TextInputs inputs = files.corpus;
  inputs.like = options.init;
  const TextCorpus counted = CountText(
      *opened.text, inputs, base, [](std::string_view /*ids*/) {}, context);
  RequireSameOnAllRanks(formats::WordsChecksum(counted.words()), inputs.records.paths.front(),
                        ranks);
  return counted.Partition(ranks);
}

void NotePlan(const TrainingJob& job) {
  if (job.options.algorithm != Algorithm::kVariational) return;
  job.observer.Note(fmt::format("{} documents, {} terms; --passes {} --chunksize {}", job.documents,
                                job.corpus.terms(), job.options.passes, job.options.chunksize));
}

}  // namespace

// The first of several files is peeked at only if it can be read again.
OpenedCorpus OpenCorpus(const TrainFiles& files, data::Context& context) {
  const data::RecordInputs& inputs = files.corpus.records;
  const std::string& path = inputs.paths.front();
  const CorpusOptions unfiltered{.tokenized = files.corpus.options.tokenized};
  const bool is_filtered = files.corpus.options != unfiltered || !files.corpus.stop_words.empty();
  const bool says_text = inputs.plain || !inputs.fields.empty();
  const bool says_matrix =
      !files.vocab.empty() || files.transpose ||
      (!says_text && data::FormatOfName(path) == data::FileFormat::kMatrixMarket);
  const auto is_text_file = [&] {
    if (!std::filesystem::is_regular_file(path)) return is_filtered;
    data::LineReader lines({path}, context);
    return !IsMatrix(path, lines);
  };
  OpenedCorpus opened;
  if (!says_matrix &&
      (inputs.paths.size() == 1 || says_text || data::IsFolder(path) || is_text_file())) {
    data::LineReader* lines = opened.text.emplace(inputs, context).OnlyFile();
    if (lines == nullptr || !IsMatrix(path, *lines)) return opened;
    opened.peeked = std::move(*lines);
    opened.text.reset();
  }
  if (!is_filtered && !says_text) return opened;
  throw formats::OptionError("a matrix cannot be read or filtered as text is",
                             "give the text itself, or leave out the flags that are for text");
}

NamedCorpus ReadMatrices(const TrainFiles& files, std::optional<data::LineReader> peeked,
                         const TrainOptions& options, const formats::TopicModel* base,
                         data::Context& context, parallel::Ranks& ranks) {
  const std::vector<std::string>& paths = files.corpus.records.paths;
  const bool takes_words = base == nullptr || !base->words.empty();
  std::optional<Vocabulary> vocabulary;
  const auto open = [&](const std::string& path) {
    MatrixReader matrix(path, context, files.transpose, std::exchange(peeked, std::nullopt));
    if (files.vocab.empty()) {
      matrix.RequireTermsWithinLimit(base != nullptr ? base->terms : 0);
      if (!vocabulary && takes_words) vocabulary = Vocabulary::Beside(paths.front(), matrix);
    } else {
      if (!vocabulary) vocabulary.emplace(files.vocab, matrix);
      vocabulary->RequireFit(matrix);
    }
    constexpr double kOtherBytesPerTerm = 48;  // Its total, its word and a cursor.
    parallel::RequireMemory(
        matrix.terms() * (RowSize(options.topics) * sizeof(float) + kOtherBytesPerTerm),
        fmt::format("a model of {} topics by {} terms", options.topics, matrix.terms()));
    const formats::TopicModel* earlier = base != nullptr ? base : options.init;
    if (earlier != nullptr && (earlier->words.empty() || !vocabulary))
      RequireSameTerms(matrix, *earlier, vocabulary);
    return matrix;
  };
  std::map<std::string, double> rows;  // A file may be read twice.
  const auto read = [&](MatrixReader& matrix) {
    rows[matrix.name()] = matrix.kept_documents().end - matrix.kept_documents().begin;
    Corpus corpus = ReadCorpus(matrix);
    // The sampler would find the same faults, but could not name the file.
    if (options.algorithm == Algorithm::kGibbs)
      data::InFile(matrix.name(), [&] { gibbs::RequireCounts(corpus, matrix.context().pool()); });
    return corpus;
  };
  NamedCorpus named = ReadPartition({paths, !files.vocab.empty(), open, read}, ranks);
  double all_rows = 0;
  for (const auto& [name, count] : rows) all_rows += count;
  context.totals.good += static_cast<uint64_t>(ranks.SumOf(all_rows));
  named.tokenized = files.corpus.options.tokenized;
  RequireSameOnAllRanks(vocabulary ? vocabulary->checksum() : 0, "--vocab", ranks);
  if (!takes_words || !vocabulary) return named;
  const std::vector<double> totals = SumTermTotals(named.corpus, ranks);
  named.words = vocabulary->WordsOf(totals, base);
  if (base == nullptr) return named;
  if (base->token_rules && base->token_rules->stem) Lexicon(*base).Respell(named.words);

  // With the rare entries of its header, a whole matrix is counted again as its text would be.
  const bool is_whole =
      paths.size() == 1 && ranks.size() == 1 && !files.transpose &&
      std::reduce(totals.begin(), totals.end()) == static_cast<double>(named.header.tokens);
  const std::string name = io::DisplayName(paths.front());
  RequireSameWords(named, totals, *base, named.header.rare_words > 0 && !is_whole, name);
  if (!is_whole) return named;
  return data::InFile(name, [&] {
    TextCorpus recounted(files.corpus.options, base, context);
    recounted.AddMatrix(named);
    recounted.ChooseTerms();
    return recounted.Partition();
  });
}

formats::TopicModel Train(const TrainFiles& files, const TrainOptions& options,
                          const formats::TopicModel* base, data::Context& context,
                          parallel::Ranks& ranks) try {
  if (options.device == DeviceKind::kCuda) gibbs::OpenCudaDevice();  // Fails before the long wait.
  if (const formats::TopicModel* earlier = base != nullptr ? base : options.init;
      earlier != nullptr && ranks.size() > 1) {
    RequireSameOnAllRanks(formats::Checksum(formats::AsBytes(earlier->counts)),
                          base != nullptr ? "--update" : "--init", ranks);
  }
  NamedCorpus corpus = Read(files, options, base, context, ranks);
  const Training training = data::InFile(io::DisplayName(files.corpus.records.paths.front()), [&] {
    return Training(std::move(corpus), options, context, base, ranks);
  });
  if (training.is_repeat()) {
    context.observer().Note("the model has been trained on these documents, and stays as it is");
    context.totals.Skip(data::SkipCause::kRepeated, std::exchange(context.totals.good, 0));
  } else {
    NotePlan(training.job());
  }
  return training.Run(
      CheckpointFile(files.checkpoint, files.checkpoint_every, training.job(), context));
} catch (const gibbs::NoGpu& error) {
  throw formats::Classify(
      error.failure,
      formats::JobError(error.what(),
                        formats::Restatement{"--device cuda: " + formats::WithRemedy(error)}));
}

}  // namespace latent::lda
