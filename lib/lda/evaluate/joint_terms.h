// One numbering for the terms of several models, which are matched by their words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/lda/topic_model.h"

namespace latent::lda {

// The terms that all the models have come first. A model without words is matched by place.
class JointTerms {
 public:
  // A DataError, with one of the `names`, for models that cannot be compared. They outlive this.
  JointTerms(std::span<const formats::TopicModel> models, std::span<const std::string> names);

  // These two have no topics. They read documents as the first model with words does.
  const formats::TopicModel& all() const { return all_; }
  const formats::TopicModel& shared() const { return shared_; }

  // A model's counts for the first so many of these terms.
  formats::TopicModel Over(size_t model, uint32_t terms) const;

 private:
  void AddWordsOf(const formats::TopicModel& model, std::vector<uint32_t>& sources);

  std::span<const formats::TopicModel> models_;
  formats::TopicModel all_;
  formats::TopicModel shared_;
  std::vector<std::vector<uint32_t>> sources_;  // [model][joint term]: its own, or kAbsent.
};

}  // namespace latent::lda
