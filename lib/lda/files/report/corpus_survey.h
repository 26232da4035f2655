// What the reports learn from one pass over a corpus: each topic's best documents, and its
// prevalence in each group.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/lda/grouping.h"
#include "lib/lda/evaluate/prevalence.h"
#include "lib/lda/files/bag_reader.h"

namespace latent::lda {

struct SurveyOptions {
  BagInputs corpus{.records = {.paths = {""}}};  // An empty path means no corpus.
  size_t top_documents = 5;
  std::string over;  // The field that groups the documents. Empty for none.
  formats::Grouping grouping;
  std::string unit;  // Documents of a group that agree in this field count as one, their mean.
};

// Documents without a known word have no part in it.
struct CorpusSurvey {
  struct Example {
    float share;
    std::shared_ptr<const Bag> document;
  };

  struct Group {
    std::string name;
    formats::GroupPlace place;
    Prevalence prevalence;
  };

  // For each topic, in order of falling share, and the earlier of equals first.
  std::vector<std::vector<Example>> examples;
  std::vector<Group> groups;  // In order of their places, and then of their names.
};

// Throws once there are more than `max_groups`.
CorpusSurvey SurveyCorpus(const formats::TopicModel& model, const SurveyOptions& options,
                          size_t max_groups, data::Context& context);

}  // namespace latent::lda
