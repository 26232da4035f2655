// A model's topics, in whichever form is asked for.
#pragma once

#include <string>

#include "formats/bytes.h"
#include "formats/lda/topic_model.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/files/json_report.h"

namespace latent::lda {

enum class ReportFormat { kText, kJson, kHtml, kPyLdaVis, kMatrixMarket };

struct ReportOptions {
  ReportFormat format = ReportFormat::kText;
  ReportSizes most{.words = 0, .documents = 5};  // No words means 10, or 30 on the page.
  // An empty path means no corpus. kPyLdaVis needs a corpus; kJson and kHtml can use one.
  BagInputs corpus{.text = {.paths = {""}}};
  int threads = 1;
};

// `model_path` gives the page its title.
void WriteReport(const formats::TopicModel& model, const std::string& model_path,
                 ReportOptions options, const formats::ByteSink& sink, data::Observer& observer);

}  // namespace latent::lda
