#include "lib/lda/train/seed_prior.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "formats/remedy.h"
#include "formats/text.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

constexpr size_t kCollocates = 100;

// A seed is read as text is, so it finds its stem or its phrase.
std::vector<uint32_t> TermsOf(std::string_view seed, const formats::TopicModel& model,
                              Tokenizer& tokenizer) {
  if (const uint32_t term = tokenizer.lexicon().index().Find(seed); term != kAbsent) return {term};
  if (!seed.ends_with('*')) {
    const std::span<const uint32_t> terms = tokenizer.FindTerms(seed);
    return {terms.begin(), terms.end()};
  }
  formats::WordSplitter splitter(tokenizer.lexicon().rules());
  std::string prefix(splitter.Normalize(seed.substr(0, seed.size() - 1)));
  std::ranges::replace(prefix, ' ', '_');
  if (prefix.ends_with("ς")) prefix.replace(prefix.size() - 2, 2, "σ");
  std::vector<uint32_t> terms;
  for (uint32_t term = 0; term < model.words.size() && !prefix.empty(); ++term) {
    if (model.words[term].starts_with(prefix)) terms.push_back(term);
  }
  return terms;
}

bool IsPhrase(std::string_view words) { return words.find_first_of(" _-") != words.npos; }

double TokensSoFar(uint32_t term, const TrainingJob& job) {
  if (job.base == nullptr || term >= job.base->terms) return job.term_totals[term];
  return job.term_totals[term] + TermTotal(*job.base, term);
}

double Sum(std::span<const LentTokens> lent) {
  double sum = 0;
  for (const LentTokens& each : lent) sum += each.tokens;
  return sum;
}

void Scale(std::span<LentTokens> lent, double factor) {
  for (LentTokens& each : lent) each.tokens = static_cast<float>(each.tokens * factor);
}

// The tokens of each term near the seeds. A document counts by the part of it that is seeds, scaled
// so that those keep their own number.
std::vector<double> TokensNear(std::span<const LentTokens> seeds, const TrainingJob& job) {
  std::vector<double> near(job.corpus.terms());
  std::vector<bool> is_seed(near.size());
  for (const LentTokens& seed : seeds) is_seed[seed.term] = true;
  job.corpus.ForEach([&](const Document& document) {
    double tokens = 0;
    for (const auto [term, weight] : document.terms) tokens += is_seed[term] ? weight : 0;
    if (tokens == 0) return;
    const double part = tokens / TokensOf(document.terms);
    for (const auto [term, weight] : document.terms) near[term] += part * weight;
  });
  job.ranks.Sum(near);
  double of_seeds = 0;
  for (const LentTokens& seed : seeds) of_seeds += near[seed.term];
  const double scale = Sum(seeds) / of_seeds;
  for (double& tokens : near) tokens *= scale;
  return near;
}

// The words that are most surely commoner near the seeds than chance would have them, each with
// its excess of tokens.
std::vector<LentTokens> CollocatesInCorpus(std::span<const LentTokens> seeds,
                                           const TrainingJob& job) {
  std::vector<double> near = TokensNear(seeds, job);
  const double by_chance = std::accumulate(near.begin(), near.end(), 0.0) / job.tokens();
  for (const LentTokens& seed : seeds) near[seed.term] = 0;
  std::vector<std::pair<double, uint32_t>> deviances;  // Of Poisson counts.
  for (uint32_t term = 0; term < near.size(); ++term) {
    const double expected = by_chance * job.term_totals[term];
    if (near[term] > expected)
      deviances.emplace_back(near[term] * std::log(near[term] / expected) - near[term] + expected,
                             term);
  }
  std::ranges::sort(deviances, std::greater());
  std::vector<LentTokens> collocates(std::min(deviances.size(), kCollocates));
  for (size_t i = 0; i < collocates.size(); ++i) {
    const uint32_t term = deviances[i].second;
    const double total = job.term_totals[term];
    collocates[i] = {term, seeds.front().topic,
                     static_cast<float>(std::min(near[term] - by_chance * total, total))};
  }
  return collocates;
}

// In an update, the top words that the topic already has stand for those.
std::vector<LentTokens> CollocatesInModel(std::span<const LentTokens> seeds,
                                          const formats::TopicModel& base) {
  const uint32_t topic = seeds.front().topic;
  std::vector<LentTokens> collocates;
  for (uint32_t term = 0; term < base.terms; ++term) {
    const float tokens = base.CountsOf(term)[topic];
    if (tokens > 0 && !std::ranges::binary_search(seeds, term, {}, &LentTokens::term))
      collocates.push_back({term, topic, tokens});
  }
  std::ranges::stable_sort(collocates, std::greater(), &LentTokens::tokens);
  collocates.resize(std::min(collocates.size(), kCollocates));
  return collocates;
}

double TypicalTopicSize(const TrainingJob& job) {
  const std::vector<double> earlier =
      job.base != nullptr ? TopicSizes(*job.base) : std::vector<double>();
  return std::accumulate(earlier.begin(), earlier.end(), job.tokens()) / job.options.topics;
}

// Seeds alone make a poor prior. A light one lets an unrelated theme take the topic, and a heavy
// one keeps every other word out. So their collocates are lent too, and all together weigh at least
// as much as a typical topic.
void AddCollocates(std::vector<LentTokens>& seeds, double typical_size, const TrainingJob& job) {
  std::vector<LentTokens> collocates =
      job.base != nullptr ? CollocatesInModel(seeds, *job.base) : CollocatesInCorpus(seeds, job);
  // They must not outweigh the seeds, since in long documents many have no bearing on them.
  if (!collocates.empty()) Scale(collocates, std::min(1.0, Sum(seeds) / Sum(collocates)));
  seeds.insert(seeds.end(), collocates.begin(), collocates.end());
  Scale(seeds, std::max(1.0, typical_size / Sum(seeds)));
}

// What the user should hear of the seeds, each in quotes.
struct Mismatches {
  std::vector<std::string> absent;
  std::vector<std::string> split;
};

// In rising order of terms.
std::vector<LentTokens> SeedsOf(uint32_t topic, const formats::TopicModel& model,
                                const TrainingJob& job, Tokenizer& tokenizer,
                                Mismatches& mismatches) {
  std::set<uint32_t> terms;
  for (const std::string& seed : model.seeds.of_topics[topic]) {
    std::vector<uint32_t> found = TermsOf(seed, model, tokenizer);
    std::erase_if(found, [&](uint32_t term) { return TokensSoFar(term, job) == 0; });
    terms.insert(found.begin(), found.end());
    if (found.empty()) {
      mismatches.absent.push_back(formats::Quote(seed));
    } else if (!seed.ends_with('*') &&
               (found.size() > 1 || (IsPhrase(seed) && !IsPhrase(model.words[found[0]])))) {
      mismatches.split.push_back(formats::Quote(seed));
    }
  }
  std::vector<LentTokens> seeds;
  seeds.reserve(terms.size());
  for (const uint32_t term : terms)
    seeds.push_back({term, topic, static_cast<float>(TokensSoFar(term, job))});
  return seeds;
}

}  // namespace

std::vector<LentTokens> SeedPrior(const formats::TopicModel& model, const TrainingJob& job) {
  if (model.words.empty())
    throw formats::OptionError("seed words need a corpus that has words", "add --vocab");
  const Lexicon lexicon(model);
  Tokenizer tokenizer(lexicon);
  const double typical_size = TypicalTopicSize(job);
  std::vector<LentTokens> prior;
  Mismatches mismatches;
  for (uint32_t topic = 0; topic < model.seeds.of_topics.size(); ++topic) {
    std::vector<LentTokens> lent = SeedsOf(topic, model, job, tokenizer, mismatches);
    if (lent.empty()) {
      throw formats::JobError(fmt::format("the corpus has none of the seed words of {}",
                                          formats::Quote(model.NameOf(topic))),
                              "choose others, or see that lda-corpus does not drop them");
    }
    AddCollocates(lent, typical_size, job);
    Scale(lent, model.seeds.weight);
    prior.insert(prior.end(), lent.begin(), lent.end());
  }
  const auto warn = [&](std::string_view what, const std::vector<std::string>& seeds) {
    if (job.base == nullptr && !seeds.empty())
      job.observer.Warn(fmt::format("{} {}", what, fmt::join(seeds, ", ")));
  };
  warn("the corpus lacks the seed words", mismatches.absent);
  warn("each word counts by itself, since the corpus lacks the phrases", mismatches.split);
  return prior;
}

}  // namespace latent::lda
