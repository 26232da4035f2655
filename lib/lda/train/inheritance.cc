#include "lib/lda/train/inheritance.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "formats/lda/word_ids.h"
#include "formats/remedy.h"
#include "lib/lda/reshape.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/lda/text/waiting_list.h"
#include "lib/lda/topics.h"
#include "lib/lda/training_job.h"

namespace latent::lda {
namespace {

// The initial model's term for each of the corpus.
std::vector<uint32_t> MatchTerms(const formats::TopicModel& init, const NamedCorpus& named) {
  if (init.words.empty() || named.words.empty()) {
    if (init.terms == named.corpus.terms()) return FirstTerms(init.terms);
    throw formats::JobError(fmt::format(
        "the model has {} terms and the corpus {}, and one has no words to match them by",
        init.terms, named.corpus.terms()));
  }
  std::vector<std::string> words = named.words;
  const Lexicon lexicon(init);
  lexicon.Respell(words);
  std::vector<uint32_t> terms(words.size());
  std::ranges::transform(words, terms.begin(),
                         [&](const std::string& word) { return lexicon.index().Find(word); });
  if (std::ranges::count(terms, kAbsent) == std::ssize(terms))
    throw formats::JobError("the corpus has none of the words of the model to start from");
  return terms;
}

}  // namespace

NamedCorpus InTermsOf(const formats::TopicModel* base, NamedCorpus named, data::Context& context,
                      parallel::Ranks& ranks) {
  if (base == nullptr) return named;
  std::vector<std::string> words = base->words;
  if (!named.words.empty()) {
    const std::vector<double> totals = SumTermTotals(named.corpus, ranks);
    const TermIndex known(base->words);
    for (size_t term = 0; term < totals.size(); ++term) {
      if (totals[term] > 0 && !known.Has(named.words[term])) words.push_back(named.words[term]);
    }
    named.corpus =
        Renumber(named.corpus, named.words, TermIndex(words), words.size(), context.temp_dir);
  }
  named.corpus.Widen(base->terms);
  named.header = {.token_rules = base->token_rules,
                  .words_checksum = base->words_checksum,
                  .stop_words = base->stop_words,
                  .phrases = base->phrases,
                  .flags = std::move(named.header.flags),
                  .waiting = std::move(named.header.waiting)};
  if (base->words_checksum && !words.empty())
    named.header.words_checksum = formats::WordsChecksum(words);
  named.words = std::move(words);
  return named;
}

std::optional<formats::TopicModel> Earlier(const formats::TopicModel* base,
                                           const NamedCorpus& named, const TrainOptions& options) {
  if (options.init != nullptr)
    return Reshaped(*options.init, MatchTerms(*options.init, named), options.topics);
  if (base == nullptr) return std::nullopt;
  if (options.forget == 1 && options.topics == base->topics) return *base;
  return Reshaped(*base, FirstTerms(base->terms), options.topics,
                  static_cast<float>(options.forget));
}

void CreditWaitedTokens(const formats::TopicModel& base, formats::TopicModel& model) {
  const WaitingList waiting(base.waiting);
  if (waiting.empty() || model.words.size() == base.words.size()) return;
  const auto counts =
      std::make_shared<std::vector<float>>(model.counts.begin(), model.counts.end());
  WordKeys keys(base.token_rules);
  for (size_t term = base.terms; term < model.terms; ++term) {
    const double factor =
        1 + waiting.DocumentsOf(keys.Of(model.words[term])) / TermTotal(model, term);
    for (float& count : std::span(*counts).subspan(term * model.topics, model.topics))
      count = static_cast<float>(count * factor);
  }
  model.counts = *counts;
  model.storage = counts;
}

FirstTopics TopicsOf(const formats::TopicModel& model) {
  FirstTopics first{model.topics};
  for (uint32_t term = 0; term < model.terms; ++term) {
    if (TermTotal(model, term) == 0) continue;
    first.terms.push_back(term);
    first.shares.insert(first.shares.end(), model.CountsOf(term).begin(),
                        model.CountsOf(term).end());
  }
  first.ScaleRowsToOne();
  return first;
}

}  // namespace latent::lda
