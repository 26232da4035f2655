// A model's topics, in whichever form is asked for.
#pragma once

#include <string>

#include "formats/bytes.h"
#include "lib/data/file_format.h"
#include "lib/lda/files/report/corpus_survey.h"

namespace latent::lda {

enum class ReportFormat { kText, kJson, kHtml, kPyLdaVis, kMatrixMarket, kPrevalence };

struct ReportOptions {
  ReportFormat format = ReportFormat::kText;
  size_t top = 0;        // Words for each topic; 0 means 10, or 30 on the page.
  double relevance = 1;  // See TopTerms.
  // kPyLdaVis needs a corpus, and kPrevalence its groups too. kJson and kHtml can use both.
  SurveyOptions survey;
  data::FileFormat table = data::FileFormat::kTsv;  // Or kCsv. It is for kText and kPrevalence.
};

// docs/formats.md describes each format.
void WriteReport(const std::string& model_path, ReportOptions options,
                 const formats::ByteSink& sink, data::Context& context);

}  // namespace latent::lda
