#include "lib/api/topic_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "formats/file_kind.h"
#include "formats/lda/word_ids.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/io/input.h"
#include "lib/io/save.h"
#include "lib/lda/evaluate/perplexity.h"
#include "lib/lda/files/read_corpus.h"
#include "lib/lda/text/text_corpus.h"
#include "lib/lda/topics.h"
#include "lib/lda/train/trainer.h"
#include "lib/lda/variational/inference.h"

namespace latent {
namespace {

template <class T>
void Override(T& field, const std::optional<T>& value) {
  if (value) field = *value;
}

lda::TrainOptions Converted(const TopicModel::TrainOptions& given) {
  lda::TrainOptions options{.topics = given.topics,
                            .alpha = given.alpha,
                            .learn_alpha = given.learn_alpha,
                            .learn_eta = given.learn_eta,
                            .allow_repeats = given.allow_repeats};
  if (given.symmetric_alpha) options.alpha_preset = lda::AlphaPreset::kSymmetric;
  if (given.asymmetric_alpha) options.alpha_preset = lda::AlphaPreset::kAsymmetric;
  if (given.batch) options.schedule = lda::Schedule::kBatch;
  if (given.after_step) {
    options.after_step = [&given](const lda::Step& step) {
      return given.after_step({step.number, step.passes, step.perplexity});
    };
  }
  if (given.gibbs) options.algorithm = lda::Algorithm::kGibbs;
  Override(options.passes, given.passes);
  Override(options.chunksize, given.chunksize);
  Override(options.sweeps, given.sweeps);
  Override(options.iterations, given.iterations);
  Override(options.gamma_threshold, given.gamma_threshold);
  Override(options.decay, given.decay);
  Override(options.offset, given.offset);
  Override(options.eta, given.eta);
  Override(options.seed, given.seed);
  Override(options.seed_weight, given.seed_weight);
  try {
    if (!given.seed_words.empty()) options.seeded = formats::ParseSeedFile(given.seed_words);
  } catch (const formats::FormatError& error) {
    throw std::invalid_argument(std::string("seed_words: ") + error.what());
  }
  return options;
}

lda::CorpusOptions Converted(const TopicModel::TextOptions& given) {
  lda::CorpusOptions options{.rules = {.stem = given.stem}, .phrases = given.phrases};
  if (!given.language.empty()) options.rules.language = formats::LanguageOf(given.language);
  Override(options.min_npmi, given.min_npmi);
  Override(options.tokenized, given.tokenized);
  Override(options.rules.keep_case, given.keep_case);
  Override(options.rules.keep_digits, given.keep_digits);
  Override(options.rules.min_length, given.min_length);
  Override(options.max_terms, given.max_terms);
  Override(options.min_df, given.min_df);
  Override(options.max_df, given.max_df);
  Override(options.stop_words, given.stop_words);
  if (given.stop_words && given.stop_words->empty()) options.stop_words = {lda::kNoStopWords};
  return options;
}

std::vector<lda::TermWeight> Converted(const TopicModel::Bag& bag, uint32_t term_count) {
  std::vector<lda::TermWeight> terms;
  terms.reserve(bag.size());
  for (const auto [term, weight] : bag) {
    if (term >= term_count || !(weight >= 0) || weight > formats::kMaxWeight) {
      throw std::invalid_argument(
          fmt::format("term {} or its weight of {} is out of range", term, weight));
    }
    if (weight >= std::numeric_limits<float>::min()) terms.push_back({term, weight});
  }
  lda::SortAndSum(terms);
  return terms;
}

std::string_view Utf8(std::string_view text) {
  if (!formats::IsUtf8(text)) throw std::invalid_argument("the text is not UTF-8");
  return text;
}

void RequireStorable(const std::vector<std::string>& words, bool may_be_empty) {
  formats::RequireWithinLimit(words.size(), "terms", formats::kMaxTerms);
  const lda::TermIndex index(words);
  for (uint32_t term = 0; term < words.size(); ++term) {
    const std::string_view word = Utf8(words[term]);
    if (word.empty() ? may_be_empty : index.Find(word) == term && word.find('\n') == word.npos)
      continue;
    throw std::invalid_argument("the word " + formats::Quote(word) +
                                " is empty, repeated or has a line break");
  }
}

formats::TopicModel TrainOnTexts(const std::vector<std::string_view>& texts,
                                 const TopicModel::TextOptions& text_options,
                                 const TopicModel::TrainOptions& options,
                                 const formats::TopicModel* base, data::Context& context) {
  std::ranges::for_each(texts, Utf8);
  lda::TextCorpus corpus(Converted(text_options), base, context);
  corpus.AddTexts(lda::BlocksOf(texts));
  corpus.ChooseTerms();
  return lda::Training(corpus.Partition(), Converted(options), context, base).Run();
}

formats::TopicModel Parsed(std::string bytes) {
  const auto kept = std::make_shared<const std::string>(std::move(bytes));
  formats::TopicModel model = formats::ParseTopicModel(*kept);
  model.storage = kept;
  return model;
}

// The tools map the file. A program that keeps the model may well overwrite the file meanwhile.
formats::TopicModel Read(const std::string& path) {
  constexpr size_t kLongerThanAnyMagic = 64;
  io::Context context;
  io::Input input(path, context);
  return data::InFile(input.name(), [&] {
    formats::RequireKind(input.Peek(kLongerThanAnyMagic), formats::kTopicModel);
    return Parsed(input.ReadAll());
  });
}

}  // namespace

struct TopicModel::Corpus::Impl {
  // A matrix from lda-corpus records the checksum of its words.
  void RequireTerms(size_t terms, const std::vector<std::string>& words) const {
    if (named.corpus.terms() > terms) {
      throw std::invalid_argument(fmt::format("the corpus has {} terms, but the model only {}",
                                              named.corpus.terms(), terms));
    }
    const std::optional<uint32_t> recorded = named.header.words_checksum;
    if (recorded && !words.empty() && recorded != formats::WordsChecksum(words))
      throw std::invalid_argument("the corpus was counted with other words than the model's");
  }

  void Append(const std::vector<lda::TermWeight>& terms) {
    formats::RequireWithinLimit(rows + 1, "documents", formats::kMaxDocuments);
    const uint32_t row = rows++;
    if (terms.empty()) return;
    named.corpus.Widen(terms.back().term + 1);
    named.corpus.Append({row, terms});
  }

  lda::NamedCorpus named;
  size_t rows = 0;
};

TopicModel::Corpus::Corpus(uint32_t terms, const std::string& temp_dir) {
  formats::RequireWithinLimit(terms, "terms", formats::kMaxTerms);
  impl_ = std::make_unique<Impl>(Impl{{lda::Corpus(terms, temp_dir)}});
}

TopicModel::Corpus::Corpus(const std::string& path, Context& context) {
  lda::MatrixReader matrix(path, context.internal());
  impl_ = std::make_unique<Impl>(
      Impl{{lda::ReadCorpus(matrix), {}, matrix.header()}, matrix.documents()});
  context.internal().guard.Check();
}

TopicModel::Corpus::Corpus(uint32_t terms, size_t documents, const std::function<Bag(size_t)>& read,
                           Context& context)
    : Corpus(terms) {
  const auto terms_of = [read, terms](uint32_t row) { return Converted(read(row), terms); };
  impl_->named.corpus = lda::Corpus(terms, terms_of);
  for (size_t row = 0; row < documents; ++row) {
    impl_->Append(terms_of(row));
    if (row % 256 == 0)
      context.internal().observer().Advance({"reading", row, "documents", 1.0 * row / documents});
  }
}

TopicModel::Corpus::Corpus(Corpus&& other) noexcept = default;
TopicModel::Corpus& TopicModel::Corpus::operator=(Corpus&& other) noexcept = default;
TopicModel::Corpus::~Corpus() = default;

void TopicModel::Corpus::Add(const Bag& bag) {
  if (impl_->named.corpus.has_owner())
    throw std::invalid_argument("the documents of this corpus are the caller's");
  impl_->Append(Converted(bag, formats::kMaxTerms));
}

size_t TopicModel::Corpus::Documents() const { return impl_->rows; }

double TopicModel::Corpus::Tokens() const {
  const std::span<const double> totals = impl_->named.corpus.term_totals();
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

struct TopicModel::Impl {
  explicit Impl(formats::TopicModel owned, std::string called = "the model")
      : name(std::move(called)), model(std::move(owned)) {}

  void RequireWords() const {
    data::InFile(name, [&] { lexicon.RequireReachable(); });
  }

  Mixture Infer(std::span<const lda::TermWeight> terms, lda::Fitter& fitter) const {
    const std::span<const float> theta = inferrer.Infer(terms, fitter);
    return {static_cast<size_t>(lda::TokensOf(terms)), {theta.begin(), theta.end()}};
  }

  // `terms_of(i, tokenizer)` gives the terms of document i.
  template <class TermsOf>
  std::vector<Mixture> InferAll(size_t count, data::Context& context,
                                const TermsOf& terms_of) const {
    constexpr size_t kRun = 64;
    std::vector<Mixture> mixtures(count);
    std::vector<lda::Fitter> fitters(context.pool().size());
    std::atomic<size_t> done = 0;
    context.pool().For(simd::DivideUp(count, kRun), [&](size_t run, int worker) {
      lda::Tokenizer tokenizer(lexicon);
      const size_t end = std::min(count, (run + 1) * kRun);
      for (size_t i = run * kRun; i < end; ++i)
        mixtures[i] = Infer(terms_of(i, tokenizer), fitters[worker]);
      const size_t now = done += end - run * kRun;
      context.observer().Advance(
          {.phase = "fitting", .done = now, .unit = "documents", .fraction = 1.0 * now / count});
    });
    return mixtures;
  }

  std::string name;
  formats::TopicModel model;
  lda::Lexicon lexicon{model};
  lda::Inferrer inferrer{model};
};

TopicModel::TopicModel(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
TopicModel::TopicModel(const std::string& path)
    : impl_(std::make_shared<const Impl>(Read(path), path)) {}

TopicModel TopicModel::FromBytes(std::string_view bytes) {
  return TopicModel(std::make_shared<const Impl>(Parsed(std::string(bytes))));
}

TopicModel TopicModel::Train(const std::vector<std::string_view>& texts,
                             const TextOptions& text_options, const TrainOptions& options,
                             Context& context) {
  return TopicModel(std::make_shared<const Impl>(
      TrainOnTexts(texts, text_options, options, nullptr, context.internal())));
}

TopicModel TopicModel::Train(const std::vector<Bag>& bags, const std::vector<std::string>& words,
                             const TrainOptions& options, Context& context) {
  RequireStorable(words, /*may_be_empty=*/false);
  Corpus corpus(0, context.internal().temp_dir);
  for (const Bag& bag : bags) corpus.Add(bag);
  corpus.impl_->RequireTerms(words.size(), words);
  return Train(std::move(corpus), words, options, context);
}

TopicModel TopicModel::Train(Corpus corpus, std::vector<std::string> words,
                             const TrainOptions& options, Context& context) {
  RequireStorable(words, /*may_be_empty=*/true);
  if (!words.empty()) corpus.impl_->RequireTerms(words.size(), words);
  lda::NamedCorpus& named = corpus.impl_->named;
  named.corpus.Widen(words.size());
  named.words = std::move(words);
  return TopicModel(std::make_shared<const Impl>(
      lda::Training(std::move(named), Converted(options), context.internal()).Run()));
}

TopicModel TopicModel::Update(Corpus corpus, const TrainOptions& options, Context& context) const {
  corpus.impl_->RequireTerms(Terms(), Words());
  formats::TopicModel model = lda::Training(std::move(corpus.impl_->named), Converted(options),
                                            context.internal(), &impl_->model)
                                  .Run();
  return TopicModel(std::make_shared<const Impl>(std::move(model)));
}

TopicModel TopicModel::Update(const std::vector<std::string_view>& texts,
                              const TextOptions& text_options, const TrainOptions& options,
                              Context& context) const {
  return TopicModel(std::make_shared<const Impl>(
      TrainOnTexts(texts, text_options, options, &impl_->model, context.internal())));
}

std::string TopicModel::ToBytes() const {
  std::string bytes;
  formats::WriteTopicModel(impl_->model, [&](std::string_view more) { bytes += more; });
  return bytes;
}

void TopicModel::Save(const std::string& path) const {
  io::Context context;
  io::Save(path, context,
           [&](const formats::ByteSink& sink) { formats::WriteTopicModel(impl_->model, sink); });
}

const std::vector<std::string>& TopicModel::Words() const { return impl_->model.words; }

TopicModel TopicModel::WithWords(std::vector<std::string> words) const {
  if (words.size() != Terms()) {
    throw std::invalid_argument(
        fmt::format("there are {} words for {} terms", words.size(), Terms()));
  }
  RequireStorable(words, /*may_be_empty=*/true);
  formats::TopicModel model = impl_->model;
  if (model.words_checksum) model.words_checksum = formats::WordsChecksum(words);
  model.words = std::move(words);
  return TopicModel(std::make_shared<const Impl>(std::move(model), impl_->name));
}

uint32_t TopicModel::Terms() const { return impl_->model.terms; }
uint64_t TopicModel::Updates() const { return impl_->model.updates; }
const std::vector<float>& TopicModel::Alpha() const { return impl_->model.alpha; }
double TopicModel::Eta() const { return impl_->model.eta; }

std::vector<float> TopicModel::Lambda() const {
  const formats::TopicModel& model = impl_->model;
  std::vector<float> lambda(model.counts.size());
  for (size_t term = 0; term < model.terms; ++term) {
    for (size_t k = 0; k < model.topics; ++k)
      lambda[k * model.terms + term] = static_cast<float>(model.CountsOf(term)[k] + model.eta);
  }
  return lambda;
}

std::vector<TopicModel::Topic> TopicModel::Topics(size_t words) const {
  const formats::TopicModel& model = impl_->model;
  const std::vector<double> sizes = lda::TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = lda::TopTerms(model, words);
  std::vector<Topic> topics(model.topics);
  for (size_t k = 0; k < topics.size(); ++k) {
    topics[k].share = total > 0 ? sizes[k] / total : 0;
    topics[k].name = model.NameOf(k);
    for (const uint32_t term : terms[k]) {
      topics[k].words.push_back(
          {lda::WordOf(model, term), lda::Probability(model, sizes, term, k)});
    }
  }
  return topics;
}

TopicModel::Mixture TopicModel::Infer(std::string_view text) const {
  impl_->RequireWords();
  lda::Fitter fitter;
  return impl_->Infer(lda::Tokenizer(impl_->lexicon).CountTerms(Utf8(text)), fitter);
}

bool TopicModel::HasTextRules() const { return impl_->model.token_rules.has_value(); }

TopicModel::Bag TopicModel::Count(std::string_view text) const {
  impl_->RequireWords();
  Bag bag;
  for (const auto [term, weight] : lda::Tokenizer(impl_->lexicon).CountTerms(Utf8(text)))
    bag.push_back({term, weight});
  return bag;
}

std::vector<TopicModel::Mixture> TopicModel::InferBatch(const std::vector<std::string_view>& texts,
                                                        Context& context) const {
  impl_->RequireWords();
  return impl_->InferAll(
      texts.size(), context.internal(),
      [&](size_t i, lda::Tokenizer& tokenizer) { return tokenizer.CountTerms(Utf8(texts[i])); });
}

std::vector<TopicModel::Mixture> TopicModel::InferBatch(const std::vector<Bag>& bags,
                                                        Context& context) const {
  return impl_->InferAll(
      bags.size(), context.internal(),
      [&](size_t i, lda::Tokenizer& /*unused*/) { return Converted(bags[i], impl_->model.terms); });
}

std::vector<float> TopicModel::Gamma(const Corpus& corpus, Context& context, size_t first,
                                     size_t count) const {
  corpus.impl_->RequireTerms(Terms(), Words());
  first = std::min(first, corpus.Documents());
  return impl_->inferrer.Gamma(corpus.impl_->named.corpus, first,
                               std::min(count, corpus.Documents() - first), context.internal());
}

TopicModel::Assignment TopicModel::Assign(const Bag& bag) const {
  const std::vector<lda::TermWeight> terms = Converted(bag, Terms());
  Assignment assignment{.tokens = impl_->inferrer.Assign(terms)};
  for (const lda::TermWeight& entry : terms) assignment.terms.push_back(entry.term);
  return assignment;
}

TopicModel::Bound TopicModel::VariationalBound(const Corpus& corpus, Context& context) const {
  corpus.impl_->RequireTerms(Terms(), Words());
  const lda::Bound bound =
      lda::VariationalBound(impl_->model, corpus.impl_->named.corpus, context.internal());
  return {bound.documents, bound.topics};
}

}  // namespace latent
