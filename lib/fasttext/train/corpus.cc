#include "lib/fasttext/train/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/doubts.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

// Looks at the first label of each line for the mistakes that would silently spoil a classifier.
class LabelCensus {
 public:
  explicit LabelCensus(std::string_view prefix) : prefix_(prefix) {}

  void Add(std::span<const Token> tokens) {
    for (const Token& token : tokens) {
      if (token.text == kEndOfLine) {
        unlabelled_ += line_has_token_ && !line_has_label_ ? 1 : 0;
        line_has_token_ = line_has_label_ = false;
        continue;
      }
      line_has_token_ = true;
      if (!token.text.starts_with(prefix_) || std::exchange(line_has_label_, true)) continue;
      uint32_t label = labels_.Find(token);
      if (label == TokenTable::kAbsent) {
        label = labels_.Add(token);
        counts_.push_back(0);
      }
      equal_pairs_ += 2 * counts_[label]++;
      changes_ += std::exchange(last_, label) != label ? 1 : 0;
      ++lines_;
    }
  }

  uint64_t labelled() const { return lines_; }
  uint64_t unlabelled() const { return unlabelled_; }

  // Whether the label changes from line to line far less often than chance would have it.
  bool LooksSorted() const {
    constexpr double kEnoughToTell = 10;
    const double by_chance = lines_ - 1.0 - equal_pairs_ / lines_;
    return by_chance >= kEnoughToTell && changes_ < by_chance / 3;
  }

 private:
  std::string_view prefix_;
  TokenTable labels_;
  std::vector<double> counts_;
  bool line_has_token_ = false;
  bool line_has_label_ = false;
  uint32_t last_ = 0;
  uint64_t lines_ = 0;
  uint64_t unlabelled_ = 0;
  double changes_ = 0;
  double equal_pairs_ = 0;
};

struct Job {
  data::LineBlock block;
  ExampleFaults faults;
  std::vector<Token> tokens;
  std::string_view untokenized;  // The rest of a very long line, whose tokens would fill memory.

  void TokenizePiece() {
    tokens.clear();
    ForEachToken(TakePiece(untokenized, 4 * TrainingText::kBlockBytes),
                 [&](const Token& token) { tokens.push_back(token); });
  }
};

void ReadText(Corpus& corpus, const TrainOptions& options, data::Observer& observer) {
  const bool supervised = options.settings.kind == formats::ModelKind::kSupervised;
  data::LineReader reader({options.input}, TrainingText::kBlockBytes);
  // The text of word vectors is often one line, and its examples need not end with a block.
  const bool needs_whole_lines = supervised || options.shuffle;
  if (!needs_whole_lines && options.format.field.empty()) reader.CutLongLines();
  parallel::ThreadPool pool(options.threads);
  LabelCensus census(options.format.label_prefix);
  ExampleFaults faults;
  uint64_t lines = 0;

  const auto read = [&](Job& job) { return reader.Next(job.block); };
  const auto tokenize = [&](Job& job, int /*worker*/) {
    job.faults = ToLabelledLines(job.block, options.format);
    job.untokenized = job.block.text;
    job.TokenizePiece();
  };
  const auto keep = [&](Job& job) {
    for (;; job.TokenizePiece()) {
      corpus.vocabulary.Count(job.tokens);
      if (supervised) census.Add(job.tokens);
      if (job.untokenized.empty()) break;
    }
    const size_t piece = needs_whole_lines ? SIZE_MAX : 2 * TrainingText::kBlockBytes;
    for (std::string_view rest = job.block.text; !rest.empty();)
      corpus.text.Append(TakePiece(rest, piece));
    if (!supervised && options.format.field.empty()) data::WarnIfJson(job.block, observer);
    faults.Merge(job.faults);
    observer.Advance({"reading", lines += job.block.lines, "lines", job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, tokenize, keep});
  corpus.text.Finish();

  faults.Report(observer);
  if (census.labelled() > 0 && census.unlabelled() > 0) {
    observer.Warn(fmt::format("{}: {} of {} lines have no label, and teach nothing", corpus.name,
                              census.unlabelled(), census.labelled() + census.unlabelled()));
  }
  if (!options.shuffle && census.LooksSorted()) {
    observer.Warn(corpus.name +
                  ": the lines look sorted by label, which harms accuracy; use --shuffle");
  }
}

// What is wrong with a vocabulary, or nothing.
std::string ComplaintAbout(const formats::FastTextModel& model, const TrainOptions& options) {
  const formats::FastTextSettings& settings = options.settings;
  const std::string prefix = formats::Quote(options.format.label_prefix);
  const bool supervised = settings.kind == formats::ModelKind::kSupervised;
  if (model.training_tokens == 0) return "is empty";
  if (supervised && model.labels.empty()) {
    if (options.min_label_count > 1) {
      return fmt::format("no label that starts with {} occurs {} times; lower -minCountLabel",
                         prefix, options.min_label_count);
    }
    if (!options.format.field.empty()) return "has no labels; name their field with --label-field";
    return fmt::format(
        "has no labels: no word starts with {}; set the prefix with -label, or read JSON with "
        "--field",
        prefix);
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

Corpus ReadCorpus(const TrainOptions& options, data::Observer& observer) {
  Corpus corpus{
      io::DisplayName(options.input),
      TrainingText(options.shuffle ? std::optional<uint64_t>(options.seed) : std::nullopt),
      Vocabulary(options.format.label_prefix)};
  if (!options.pretrained_vectors.empty()) {
    corpus.pretrained = ReadWordVectors(options.pretrained_vectors, options.settings.dim);
  }
  ReadText(corpus, options, observer);
  corpus.vocabulary.Prune(options.settings.min_count, options.min_label_count);

  formats::FastTextModel model;
  corpus.vocabulary.Describe(model);
  if (const std::string complaint = ComplaintAbout(model, options); !complaint.empty()) {
    throw data::DataError(corpus.name, complaint);
  }
  std::vector<std::string> labels(model.labels.size());
  std::ranges::transform(model.labels, labels.begin(), &formats::CountedToken::text);
  if (const data::Doubt doubt = data::DoubtLabels(labels, options.format.label_prefix))
    observer.Warn(corpus.name + ": " + *doubt);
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
