// The page on which a model is read. It loads nothing from anywhere.
#pragma once

#include <string>

#include "formats/lda/topic_model.h"
#include "lib/lda/files/report/corpus_survey.h"

namespace latent::lda {

struct TopicsPage {
  std::string title;
  std::string report;  // The model as JSON.
  size_t top;          // The words that are shown for a topic.
  double relevance;    // Where the slider starts.
  std::string over;    // What the survey's groups are of.
};

std::string FillTopicsPage(const TopicsPage& page, const formats::TopicModel& model,
                           const CorpusSurvey& survey);

}  // namespace latent::lda
