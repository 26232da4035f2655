#include "lib/api/topic_model.h"

#include <cstdint>
#include <numeric>
#include <stdexcept>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/lda/topics.h"
#include "lib/lda/variational/inference.h"

namespace latent {

struct TopicModel::Impl {
  explicit Impl(const std::string& path)
      : name(path),
        model(lda::OpenTopicModel(path)),
        lexicon(model, /*tokenized=*/false),
        inferrer(model, /*workers=*/0) {}

  std::string name;
  formats::TopicModel model;
  lda::Lexicon lexicon;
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
  data::InFile(impl_->name, [&] { impl_->lexicon.RequireReachable(); });
  if (!formats::IsUtf8(text)) throw std::invalid_argument("the text is not UTF-8");
  const lda::Bag bag{.terms = lda::Tokenizer(impl_->lexicon).CountTerms(text)};
  return {static_cast<size_t>(bag.Tokens()), impl_->inferrer.SharesOf(bag.terms)};
}

}  // namespace latent
