#include "lib/lda/files/write_report.h"

#include <filesystem>
#include <memory>

#include "lib/io/input.h"
#include "lib/lda/files/html_report.h"
#include "lib/lda/topics.h"

namespace latent::lda {

void WriteReport(const formats::TopicModel& model, const std::string& model_path,
                 ReportOptions options, const formats::ByteSink& sink, data::Observer& observer) {
  ReportSizes& most = options.most;
  if (most.words == 0) most.words = options.format == ReportFormat::kHtml ? 30 : 10;
  parallel::ThreadPool pool(options.threads);
  std::unique_ptr<BagReader> documents;
  if (!options.corpus.text.paths[0].empty()) {
    documents = std::make_unique<BagReader>(options.corpus, model, pool, observer);
  }

  switch (options.format) {
    case ReportFormat::kText:
      return WriteTopWords(model, most.words, sink);
    case ReportFormat::kJson:
      return sink(TopicsAsJson(model, most, documents.get(), pool));
    case ReportFormat::kHtml:
      return WriteHtmlReport(std::filesystem::path(io::DisplayName(model_path)).filename().string(),
                             TopicsAsJson(model, most, documents.get(), pool), sink);
    case ReportFormat::kPyLdaVis:
      return WritePyLdaVis(model, *documents, pool, sink);
    case ReportFormat::kMatrixMarket:
      return WriteProbabilities(model, sink);
  }
}

}  // namespace latent::lda
