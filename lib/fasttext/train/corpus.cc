#include "lib/fasttext/train/corpus.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

struct Job {
  Examples examples;
  std::vector<Token> tokens;
  std::string_view untokenized;  // The rest of a very long line, whose tokens would fill memory.

  void TokenizePiece() {
    tokens.clear();
    ForEachToken(TakePiece(untokenized, 4 * TrainingText::kBlockBytes),
                 [&](const Token& token) { tokens.push_back(token); });
  }
};

void ReadText(Corpus& corpus, const TrainOptions& options, const LabelIndex* known,
              data::Observer& observer) {
  const bool supervised = options.is_supervised();
  // The text of word vectors is often one line, and its examples need not end with a block.
  const bool needs_whole_lines = supervised || options.shuffle;
  parallel::ThreadPool pool(options.threads);
  ExampleReader reader(
      options.input,
      {.label_prefix = corpus.vocabulary.label_prefix(),
       .checked = supervised && !options.exact,
       .has_labels = supervised,
       .allows_negatives = options.settings.loss == formats::Loss::kOneVsAll,
       .known = known},
      {.cuts_long_lines = !needs_whole_lines, .block_bytes = TrainingText::kBlockBytes},
      pool.size());
  const ExampleSource source = reader.source();

  const auto read = [&](Job& job) { return source.read(job.examples); };
  const auto tokenize = [&](Job& job, int worker) {
    source.work(job.examples, worker);
    job.untokenized = job.examples.lines;
    job.TokenizePiece();
  };
  const auto keep = [&](Job& job) {
    source.write(job.examples);
    for (;; job.TokenizePiece()) {
      corpus.vocabulary.Count(job.tokens);
      if (job.untokenized.empty()) break;
    }
    const size_t piece = needs_whole_lines ? SIZE_MAX : 2 * TrainingText::kBlockBytes;
    for (std::string_view rest = job.examples.lines; !rest.empty();)
      corpus.text.Append(TakePiece(rest, piece));
    corpus.size.examples += std::ranges::count(job.examples.lines, '\n');
    observer.Advance({"reading", corpus.size.examples, "lines", job.examples.block.lines.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, tokenize, keep});
  reader.Conclude(observer);
  corpus.text.Finish();
}

// Two labels that differ only in how an accent is encoded, or as 1 and 1.0 do, are one by mistake.
void RefuseTwins(const LabelNames& names, const std::string& file) {
  std::unordered_map<std::string, std::string_view> seen;
  for (size_t label = 0; label < names.size(); ++label) {
    const std::string name(WithoutZeroFraction(names.Short(label)));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> composed(
        utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
    const auto [twin, is_new] = seen.emplace(
        composed ? reinterpret_cast<const char*>(composed.get()) : name, names.Short(label));
    if (is_new) continue;
    throw data::DataError(
        file,
        fmt::format(
            "the labels {} and {} are two spellings of one; use only one, or train with --exact",
            formats::Quote(twin->second), formats::Quote(names.Short(label))));
  }
}

// What is wrong with a vocabulary, or nothing.
std::string ComplaintAbout(const formats::FastTextModel& model, const TrainOptions& options,
                           std::string_view prefix) {
  const formats::FastTextSettings& settings = options.settings;
  const bool supervised = options.is_supervised();
  if (model.training_tokens == 0) return "is empty";
  if (supervised && model.labels.empty()) {
    return options.min_count_label > 1
               ? fmt::format("no label occurs {} times; lower -minCountLabel",
                             options.min_count_label)
               : fmt::format("has no labels: no word starts with {}; set the prefix with -label",
                             formats::Quote(prefix));
  }
  if (model.words.empty() && !(supervised && settings.has_ngrams())) {
    return fmt::format("no word occurs {} times; lower -minCount", settings.min_count);
  }
  if ((supervised ? model.labels : model.words).size() == 1 &&
      settings.loss == formats::Loss::kNegativeSampling) {
    return fmt::format("has one {}, and -loss ns needs at least two",
                       supervised ? "label" : "frequent word");
  }
  return "";
}

}  // namespace

Corpus ReadCorpus(const TrainOptions& options, data::Observer& observer, const LabelIndex* known) {
  const std::string prefix(options.input.label_prefix.empty() ? kDefaultLabelPrefix
                                                              : options.input.label_prefix);
  Corpus corpus{
      options.input.name(),
      TrainingText(options.shuffles() ? std::optional<uint64_t>(options.seed) : std::nullopt),
      Vocabulary(prefix)};
  if (!options.pretrained_vectors.empty()) {
    corpus.pretrained = ReadWordVectors(options.pretrained_vectors, options.settings.dim);
  }
  ReadText(corpus, options, known, observer);
  corpus.vocabulary.Prune(options.settings.min_count, options.min_count_label);

  formats::FastTextModel model;
  corpus.vocabulary.Describe(model);
  if (const std::string complaint = ComplaintAbout(model, options, prefix); !complaint.empty()) {
    throw data::DataError(corpus.name, complaint);
  }
  if (options.is_supervised() && !options.exact && known == nullptr)
    RefuseTwins(LabelNames(model.labels, prefix), corpus.name);
  corpus.size.tokens = model.training_tokens;
  corpus.size.labels = model.labels.size();
  observer.Note(fmt::format("{} tokens, {} words, {} labels", model.training_tokens,
                            model.words.size(), model.labels.size()));

  // Each pretrained word counts as one more occurrence, which also brings back one that was rare.
  if (!options.pretrained_vectors.empty()) {
    const std::vector<std::string>& words = corpus.pretrained.words;
    corpus.vocabulary.Count(std::vector<Token>(words.begin(), words.end()));
    corpus.vocabulary.Prune(1, 0);
  }
  return corpus;
}

}  // namespace latent::fasttext
