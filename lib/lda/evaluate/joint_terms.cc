#include "lib/lda/evaluate/joint_terms.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/data/data_error.h"
#include "lib/lda/reshape.h"
#include "lib/lda/term_map.h"

namespace latent::lda {
namespace {

// Any model with words has fewer than one without.
uint64_t Breadth(const formats::TopicModel& model) {
  return model.words.empty() ? UINT64_MAX : model.terms;
}

// The model without its topics, and without the words that another lacks.
formats::TopicModel SharedPart(formats::TopicModel least,
                               std::span<const formats::TopicModel> models) {
  for (const formats::TopicModel& model : models) {
    if (model.words.empty()) continue;
    const TermIndex known(model.words);
    const auto is_missing = [&](const std::string& word) {
      return !word.empty() && !known.Has(word);
    };
    if (std::erase_if(least.words, is_missing) == 0) continue;
    least.terms = least.words.size();
    least.words_checksum.reset();
  }
  least.topics = 0;
  least.counts = {};
  return least;
}

}  // namespace

JointTerms::JointTerms(std::span<const formats::TopicModel> models,
                       std::span<const std::string> names)
    : models_(models) {
  const auto least = std::ranges::min_element(models, {}, Breadth);
  const std::string& its_name = names[least - models.begin()];
  all_ = shared_ = SharedPart(*least, models);
  for (size_t i = 0; i < models.size(); ++i) {
    const formats::TopicModel& model = models[i];
    if (model.words.empty()) {
      const bool has_checksums = model.words_checksum && least->words_checksum;
      if (model.terms != shared_.terms || shared_.terms != least->terms ||
          (has_checksums && model.words_checksum != least->words_checksum)) {
        throw data::DataError(
            names[i], fmt::format("its {} terms are not the {} of {}, and have no words to be "
                                  "matched by, so the two cannot be compared",
                                  model.terms, shared_.terms, its_name));
      }
      sources_.push_back(FirstTerms(model.terms));
      continue;
    }
    if (model.token_rules && least->token_rules && model.words != least->words &&
        (model.token_rules->stem != least->token_rules->stem ||
         model.token_rules->keep_case != least->token_rules->keep_case)) {
      throw data::DataError(names[i], fmt::format("its case or stems are not those of {}, so the "
                                                  "two cannot be compared",
                                                  its_name));
    }
    AddWordsOf(model, sources_.emplace_back());
  }
  for (std::vector<uint32_t>& sources : sources_) sources.resize(all_.terms, kAbsent);
}

void JointTerms::AddWordsOf(const formats::TopicModel& model, std::vector<uint32_t>& sources) {
  const TermIndex joint(all_.words);
  sources.assign(all_.terms, kAbsent);
  for (uint32_t term = 0; term < model.terms; ++term) {
    const std::string& word = model.words[term];
    if (const uint32_t found = joint.Find(word); found != kAbsent) {
      sources[found] = term;
    } else if (!word.empty()) {
      all_.words.push_back(word);
      sources.push_back(term);
    }
  }
  all_.terms = all_.words.size();
}

formats::TopicModel JointTerms::Over(size_t model, uint32_t terms) const {
  const formats::TopicModel& own = models_[model];
  const std::span sources = std::span(sources_[model]).first(terms);
  if (std::ranges::equal(sources, FirstTerms(own.terms))) return own;
  formats::TopicModel reshaped = Reshaped(own, sources, own.topics);
  reshaped.names = own.names;
  if (!all_.words.empty()) reshaped.words.assign(all_.words.begin(), all_.words.begin() + terms);
  return reshaped;
}

}  // namespace latent::lda
