#include "lib/api/topic_model.h"

#include <cstdint>
#include <numeric>
#include <stdexcept>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/inference.h"
#include "lib/lda/term_counter.h"
#include "lib/lda/topics.h"

namespace latent {

struct TopicModel::Impl {
  explicit Impl(const std::string& path)
      : name(path),
        model(lda::OpenTopicModel(path)),
        index(model.words),
        inferrer(model, /*workers=*/0) {}

  std::string name;
  formats::TopicModel model;
  lda::TermIndex index;
  lda::Inferrer inferrer;
};

TopicModel::TopicModel(const std::string& path) : impl_(std::make_shared<const Impl>(path)) {}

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
  return topics;
}

TopicModel::Mixture TopicModel::Infer(std::string_view text) const {
  if (impl_->model.words.empty()) {
    throw data::DataError(impl_->name,
                          "the model has no words to read text with; train it with --vocab");
  }
  if (!formats::IsUtf8(text)) throw std::invalid_argument("the text is not UTF-8");
  lda::TermCounter counter(impl_->index, lda::TokenRulesOf(impl_->model));
  lda::Bag bag;
  bag.terms = counter.Count(text);
  return {static_cast<size_t>(bag.Tokens()), impl_->inferrer.SharesOf(bag.terms)};
}

}  // namespace latent
