#include "lib/hmm/train/tagger.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "formats/format_error.h"
#include "formats/hmm/word_class.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;
using formats::Distribution;
using Entries = std::vector<Distribution::Entry>;

// These constants were chosen on a part of the CoNLL-2000 training text that was held out.
constexpr uint64_t kRareCount = 10;  // Words seen at most so often resemble unseen ones.
constexpr size_t kMinWordsInClass = 2;
constexpr double kClassPrior = 5;   // How many words a class borrows from the wider one,
constexpr double kWordPrior = 0.1;  // how many uses a word borrows from its class,
constexpr double kTagPrior = 5;     // and how many successors a tag borrows from all the text.
constexpr double kMinShare = 3e-3;  // A tag that would borrow less of a symbol cannot emit it.

uint64_t CountOf(std::span<const TagCounts::Use> uses) {
  uint64_t total = 0;
  for (const TagCounts::Use& use : uses) total += use.count;
  return total;
}

// The shares of the tags in `seen`, plus `weight` more observations shared out as in `prior`.
Distribution Blend(Entries seen, const Distribution& prior, double weight) {
  std::ranges::sort(seen, {}, &Distribution::Entry::index);
  double total = weight;
  Entries blend;
  for (const auto& [tag, count] : seen) {
    total += count;
    if (blend.empty() || blend.back().index != tag) blend.push_back({tag, weight * prior[tag]});
    blend.back().probability += count;
  }
  for (const auto& [tag, share] : prior.entries()) {
    if (weight * share < kMinShare * total) continue;
    if (std::ranges::binary_search(seen, tag, {}, &Distribution::Entry::index)) continue;
    blend.push_back({tag, weight * share});
  }
  return Distribution::Sparse(prior.size(), std::move(blend)).Normalised();
}

// Learns from the rare words which tags go with each shape and suffix. As in Brants's TnT (2000),
// each class is smoothed towards the next wider one.
class ClassModel {
 public:
  ClassModel(const TagCounts& counts, const Distribution& all_tags) {
    Alphabet candidates;
    std::vector<Candidate> found(1);
    candidates.Add(formats::kAnyUnknownWord);
    for (uint32_t word = 0; word < counts.words.size(); ++word) {
      const uint64_t count = CountOf(counts.uses[word]);
      if (count > kRareCount) continue;
      uint32_t wider = 0;
      for (const std::string& name : formats::WordClasses(counts.words[word])) {
        const uint32_t id = candidates.Add(name);
        if (id == found.size()) found.push_back({.wider = wider});
        found[id].Add(counts.uses[word], count);
        wider = id;
      }
    }

    for (uint32_t id = 0; id < found.size(); ++id) {
      if (id > 0 && found[id].words < kMinWordsInClass) continue;
      const Distribution& prior =
          id == 0 ? all_tags : tags_[names_.Find(candidates[found[id].wider])];
      tags_.push_back(Blend(std::move(found[id].votes), prior, kClassPrior));
      names_.Add(candidates[id]);
    }
  }

  const Alphabet& names() const { return names_; }
  const Distribution& tags(uint32_t id) const { return tags_[id]; }

 private:
  struct Candidate {
    uint32_t wider = 0;
    size_t words = 0;
    Entries votes;  // Each word has one, divided among its tags.

    void Add(std::span<const TagCounts::Use> uses, double count) {
      ++words;
      for (const TagCounts::Use& use : uses) votes.push_back({use.tag, use.count / count});
    }
  };

  Alphabet names_;
  std::vector<Distribution> tags_;
};

// Words seen once tell how often new words turn up (Good and Turing), and in which classes.
void EstimateEmissions(const TagCounts& counts, const Distribution& all_tags,
                       formats::HmmParameters& model) {
  constexpr double kUsesOfEmptyClass = 0.1;
  const ClassModel classes(counts, all_tags);
  std::vector<double> class_uses(classes.names().size(), kUsesOfEmptyClass);
  std::vector<Entries> rows(counts.tags.size());
  const auto add_symbol = [&](std::string_view name, const Distribution& tags, double uses) {
    const uint32_t symbol = model.symbols.Add(name);
    for (const auto& [tag, share] : tags.entries()) rows[tag].push_back({symbol, share * uses});
  };

  for (uint32_t word = 0; word < counts.words.size(); ++word) {
    const std::string_view name = counts.words[word];
    const uint32_t its_class = formats::FindWordClass(classes.names(), name);
    const uint64_t count = CountOf(counts.uses[word]);
    if (count == 1) ++class_uses[its_class];
    Entries seen;
    for (const TagCounts::Use& use : counts.uses[word]) seen.push_back({use.tag, 1.0 * use.count});
    add_symbol(name, Blend(std::move(seen), classes.tags(its_class), kWordPrior), count);
  }
  for (uint32_t id = 0; id < class_uses.size(); ++id) {
    // Text may have a word spelt like a class, such as <unknown>, which then serves as that class.
    if (counts.words.Find(classes.names()[id]) != Alphabet::kAbsent) continue;
    add_symbol(classes.names()[id], classes.tags(id), class_uses[id]);
  }
  for (Entries& row : rows) {
    model.emission.push_back(
        Distribution::Sparse(model.symbols.size(), std::move(row)).Normalised());
  }
}

Distribution SmoothSuccessors(std::span<const uint64_t> counts, const Distribution& all_tags) {
  std::vector<double> weights(counts.begin(), counts.end());
  for (const auto& [tag, share] : all_tags.entries()) weights[tag] += kTagPrior * share;
  return Distribution(weights).Normalised();
}

uint32_t AddComposed(formats::Alphabet& names, std::string_view name) {
  const uint32_t id = names.Find(name);
  return id != formats::Alphabet::kAbsent ? id : names.Add(formats::Composed(name));
}

}  // namespace

void TagCounts::Add(std::string_view word, std::string_view tag) {
  const uint32_t id = AddComposed(tags, tag);
  if (id == formats::kMaxTags) {
    throw formats::FormatError(
        fmt::format("more than {} tags; the first column must be the word, and the second its tag",
                    id),
        1);
  }
  if (id == totals.size()) {
    totals.push_back(0);
    openings.push_back(0);
    follows.emplace_back();
    for (std::vector<uint64_t>& row : follows) row.resize(id + 1);
  }
  const uint32_t word_id = AddComposed(words, word);
  uses.resize(words.size());
  const auto use = std::ranges::find(uses[word_id], id, &Use::tag);
  ++(use == uses[word_id].end() ? uses[word_id].emplace_back(Use{id, 0}) : *use).count;

  ++totals[id];
  ++(previous ? follows[*previous] : openings)[id];
  sentences += previous ? 0 : 1;
  ++tokens;
  previous = id;
}

formats::HmmParameters TrainTagger(const TagCounts& counts) {
  if (counts.tokens == 0) throw formats::NoData("there are no tagged words to train on");
  const Distribution all_tags =
      Distribution(std::vector<double>(counts.totals.begin(), counts.totals.end())).Normalised();

  formats::HmmParameters model{.states = counts.tags};
  model.start = SmoothSuccessors(counts.openings, all_tags);
  for (const std::vector<uint64_t>& row : counts.follows) {
    model.transition.push_back(SmoothSuccessors(row, all_tags));
  }
  EstimateEmissions(counts, all_tags, model);
  return model;
}

}  // namespace latent::hmm
