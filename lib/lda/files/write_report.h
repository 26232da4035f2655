// A model's topics, in whichever form is asked for.
#pragma once

#include <string>

#include "formats/bytes.h"
#include "lib/lda/files/bag_reader.h"

namespace latent::lda {

enum class ReportFormat { kText, kJson, kHtml, kPyLdaVis, kMatrixMarket };

struct ReportOptions {
  ReportFormat format = ReportFormat::kText;
  size_t top = 0;  // Words for each topic; 0 means 10, or 30 on the page.
  size_t top_documents = 5;
  // An empty path means no corpus. kPyLdaVis needs a corpus; kJson and kHtml can use one.
  BagInputs corpus{.records = {.paths = {""}}};
};

// docs/formats.md describes each format.
void WriteReport(const std::string& model_path, ReportOptions options,
                 const formats::ByteSink& sink, data::Context& context);

}  // namespace latent::lda
