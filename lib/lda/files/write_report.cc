#include "lib/lda/files/write_report.h"

#include <filesystem>
#include <memory>

#include "formats/json_record.h"
#include "lib/io/input.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

// One page that loads nothing from anywhere.
constexpr std::string_view kPage =
#include "lib/lda/files/write_report.html.inc"
    ;

void WriteHtmlReport(const std::string& title, const std::string& topics_json,
                     const formats::ByteSink& sink) {
  constexpr std::string_view kSlot = R"("DATA")";
  std::string page(kPage.substr(0, kPage.find(kSlot)));
  // JSON has "<" only inside strings, where an escape keeps it from ending the script element.
  for (const char& c : '[' + formats::JsonString(title) + ',' + topics_json + ']') {
    page += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  }
  sink(page.append(kPage.substr(kPage.find(kSlot) + kSlot.size())));
}

}  // namespace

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
