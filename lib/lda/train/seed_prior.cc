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

namespace latent::lda {
namespace {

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

double TokensSoFar(uint32_t term, const TrainingJob& job) {
  if (job.base == nullptr || term >= job.base->terms) return job.term_totals[term];
  const std::span<const float> earlier = job.base->CountsOf(term);
  return std::accumulate(earlier.begin(), earlier.end(), job.term_totals[term]);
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
std::vector<LentTokens> CompanyOf(std::span<const LentTokens> seeds, const TrainingJob& job) {
  constexpr size_t kWords = 100;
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
  std::vector<LentTokens> company(std::min(deviances.size(), kWords));
  for (size_t i = 0; i < company.size(); ++i) {
    const uint32_t term = deviances[i].second;
    const double total = job.term_totals[term];
    company[i] = {term, seeds.front().topic,
                  static_cast<float>(std::min(near[term] - by_chance * total, total))};
  }
  return company;
}

// Seeds alone make a poor prior for a new topic. A light one lets an unrelated theme take the
// topic, and a heavy one keeps every other word out. So their company is lent too, and all together
// weigh at least as much as a typical topic.
void AddCompany(std::vector<LentTokens>& seeds, const TrainingJob& job) {
  std::vector<LentTokens> company = CompanyOf(seeds, job);
  // It must not outweigh the seeds, since in long documents much of it has no bearing on them.
  if (!company.empty()) Scale(company, std::min(1.0, Sum(seeds) / Sum(company)));
  seeds.insert(seeds.end(), company.begin(), company.end());
  Scale(seeds, std::max(1.0, job.tokens() / job.options.topics / Sum(seeds)));
}

}  // namespace

std::vector<LentTokens> SeedPrior(const formats::TopicModel& model, const TrainingJob& job) {
  if (model.words.empty())
    throw formats::OptionError("seed words need a corpus that has words", "add --vocab");
  const Lexicon lexicon(model);
  Tokenizer tokenizer(lexicon);
  std::vector<LentTokens> prior;
  std::vector<std::string> absent;
  for (uint32_t topic = 0; topic < model.seeds.of_topics.size(); ++topic) {
    std::set<uint32_t> terms;
    for (const std::string& seed : model.seeds.of_topics[topic]) {
      std::vector<uint32_t> found = TermsOf(seed, model, tokenizer);
      std::erase_if(found, [&](uint32_t term) { return job.term_totals[term] == 0; });
      if (found.empty()) absent.push_back(formats::Quote(seed));
      terms.insert(found.begin(), found.end());
    }
    if (terms.empty() && job.base == nullptr) {
      throw formats::JobError(fmt::format("the corpus has none of the seed words of {}",
                                          formats::Quote(model.NameOf(topic))),
                              "choose others, or see that lda-corpus does not drop them");
    }
    std::vector<LentTokens> lent;
    lent.reserve(terms.size());
    for (const uint32_t term : terms)
      lent.push_back({term, topic, static_cast<float>(TokensSoFar(term, job))});
    if (job.base == nullptr) AddCompany(lent, job);
    Scale(lent, model.seeds.weight);
    prior.insert(prior.end(), lent.begin(), lent.end());
  }
  if (!absent.empty() && job.base == nullptr)
    job.observer.Warn(fmt::format("the corpus lacks the seed words {}", fmt::join(absent, ", ")));
  return prior;
}

}  // namespace latent::lda
