#include "lib/api/topic_model.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/io/output.h"
#include "lib/lda/files/topic_model_file.h"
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
                            .learn_eta = given.learn_eta};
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
  return options;
}

lda::CorpusOptions Converted(const TopicModel::TextOptions& given) {
  lda::CorpusOptions options;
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
      throw std::invalid_argument("a term or its weight is out of range");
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

formats::TopicModel TrainOnTexts(const std::vector<std::string_view>& texts,
                                 const TopicModel::TextOptions& text_options,
                                 const TopicModel::TrainOptions& options,
                                 const formats::TopicModel* base, data::Context& context) {
  std::ranges::for_each(texts, Utf8);
  lda::TextCorpus corpus(Converted(text_options), base, context);
  corpus.AddTexts(texts);
  corpus.ChooseTerms();
  return lda::Training(corpus.Partition(), Converted(options), context, base).Run();
}

}  // namespace

struct TopicModel::Impl {
  explicit Impl(const std::string& path) : name(path), model(lda::OpenTopicModel(path, files)) {
    files.guard.Check();  // The inferrer has copied the counts, so inference needs no later check.
  }
  explicit Impl(formats::TopicModel owned) : name("the model"), model(std::move(owned)) {}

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
  mutable io::Context files;  // Watches the file that the counts are mapped from, if there is one.
  formats::TopicModel model;
  lda::Lexicon lexicon{model};
  lda::Inferrer inferrer{model};
};

TopicModel::TopicModel(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
TopicModel::TopicModel(const std::string& path) : impl_(std::make_shared<const Impl>(path)) {}

TopicModel TopicModel::FromBytes(std::string_view bytes) {
  const auto copy = std::make_shared<const std::string>(bytes);
  formats::TopicModel model = formats::ParseTopicModel(*copy);
  model.storage = copy;
  return TopicModel(std::make_shared<const Impl>(std::move(model)));
}

TopicModel TopicModel::Train(const std::vector<std::string_view>& texts,
                             const TextOptions& text_options, const TrainOptions& options,
                             Context& context) {
  return TopicModel(std::make_shared<const Impl>(
      TrainOnTexts(texts, text_options, options, nullptr, context.internal())));
}

TopicModel TopicModel::Train(const std::vector<Bag>& bags, const std::vector<std::string>& words,
                             const TrainOptions& options, Context& context) {
  formats::RequireWithinLimit(words.size(), "terms", formats::kMaxTerms);
  const lda::TermIndex index(words);
  for (uint32_t term = 0; term < words.size(); ++term) {
    if (index.Find(Utf8(words[term])) == term && words[term].find('\n') == std::string::npos)
      continue;
    throw std::invalid_argument("the word " + formats::Quote(words[term]) +
                                " is empty, repeated or has a line break");
  }
  lda::Corpus corpus(words.size(), context.internal().temp_dir);
  for (uint32_t row = 0; row < bags.size(); ++row) {
    const std::vector<lda::TermWeight> terms = Converted(bags[row], corpus.terms());
    if (!terms.empty()) corpus.Append({row, terms});
  }
  return TopicModel(std::make_shared<const Impl>(
      lda::Training({std::move(corpus), words}, Converted(options), context.internal()).Run()));
}

TopicModel TopicModel::Update(const std::vector<std::string_view>& texts,
                              const TextOptions& text_options, const TrainOptions& options,
                              Context& context) const {
  formats::TopicModel model =
      TrainOnTexts(texts, text_options, options, &impl_->model, context.internal());
  impl_->files.guard.Check();
  return TopicModel(std::make_shared<const Impl>(std::move(model)));
}

std::string TopicModel::ToBytes() const {
  std::string bytes;
  formats::WriteTopicModel(impl_->model, [&](std::string_view more) { bytes += more; });
  impl_->files.guard.Check();
  return bytes;
}

void TopicModel::Save(const std::string& path) const {
  io::Output output(path, impl_->files);
  formats::WriteTopicModel(impl_->model, output.sink());
  output.Commit();
}

const std::vector<std::string>& TopicModel::Words() const { return impl_->model.words; }

std::vector<TopicModel::Topic> TopicModel::Topics(size_t words) const {
  const formats::TopicModel& model = impl_->model;
  const std::vector<double> sizes = lda::TopicSizes(model);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const std::vector<std::vector<uint32_t>> terms = lda::TopTerms(model, words);
  std::vector<Topic> topics(model.topics);
  for (size_t k = 0; k < topics.size(); ++k) {
    topics[k].share = total > 0 ? sizes[k] / total : 0;
    for (const uint32_t term : terms[k]) {
      topics[k].words.push_back(
          {lda::WordOf(model, term), lda::Probability(model, sizes, term, k)});
    }
  }
  impl_->files.guard.Check();
  return topics;
}

TopicModel::Mixture TopicModel::Infer(std::string_view text) const {
  impl_->RequireWords();
  lda::Fitter fitter;
  return impl_->Infer(lda::Tokenizer(impl_->lexicon).CountTerms(Utf8(text)), fitter);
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

}  // namespace latent
