#include "lib/lda/files/write_doc_topics.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "formats/json_record.h"
#include "formats/lda/matrix_market.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/spool_queue.h"
#include "lib/lda/variational/inference.h"

namespace latent::lda {
namespace {

using data::FileFormat;

constexpr int kShareDigits = 5;
constexpr int kTokenDigits = 10;

void AppendShares(std::span<const float> shares, char separator, std::string& text) {
  for (const float share : shares) {
    formats::AppendGeneral(text, share, kShareDigits);
    text += separator;
  }
  text.pop_back();
}

template <char kSeparator>
void AppendRow(const Bag& bag, std::span<const float> shares, std::string& text) {
  (kSeparator == ',' ? formats::AppendCsvCell : formats::AppendTsvField)(text, bag.id.text);
  formats::AppendGeneral(text += kSeparator, bag.Tokens(), kTokenDigits);
  AppendShares(shares, kSeparator, text += kSeparator);
  text += '\n';
}

void AppendJson(const Bag& bag, std::span<const float> shares, std::string& text) {
  text += R"({"id":)";
  if (bag.id.is_json) {
    text += bag.id.text;
  } else {
    formats::AppendJsonString(text, bag.id.text);
  }
  formats::AppendGeneral(text += R"(,"known_words":)", bag.Tokens(), kTokenDigits);
  AppendShares(shares, ',', text += R"(,"topics":[)");
  text += "]}\n";
}

void WriteLines(Inferrer& inferrer, BagReader& documents, FileFormat format, io::Output& output) {
  const auto append = format == FileFormat::kTsv   ? AppendRow<'\t'>
                      : format == FileFormat::kCsv ? AppendRow<','>
                                                   : AppendJson;
  documents.Run<std::string>(
      [&](std::span<const Bag> bags, std::string& text, int worker) {
        text.clear();
        for (const Bag& bag : bags) append(bag, inferrer.Shares(bag.terms, worker), text);
      },
      [&](std::span<const Bag> /*bags*/, const std::string& text) {
        output.Write(text);
        output.Flush();
      });
}

// A document without a known word is an empty row. Ids go in comments before the size line.
void WriteMatrix(Inferrer& inferrer, uint32_t topics, BagReader& documents, io::Output& output) {
  constexpr size_t kSpoolMemory = 64 << 20;
  formats::MatrixHeader header{.columns = topics};
  data::SpoolQueue comments("", kSpoolMemory);
  data::SpoolQueue entries("", kSpoolMemory);
  const auto infer = [&](std::span<const Bag> bags, std::vector<float>& all, int worker) {
    inferrer.AllShares(bags, worker, all);
  };
  const auto spool = [&](std::span<const Bag> bags, const std::vector<float>& all) {
    if (bags.size() > UINT32_MAX - header.rows)
      throw std::runtime_error("too many documents for one matrix");
    std::string ids;
    std::string text;
    for (size_t i = 0; i < bags.size(); ++i, ++header.rows) {
      formats::AppendTsvField(ids += "%id ", bags[i].id.text);
      ids += '\n';
      if (bags[i].terms.empty()) continue;
      for (uint32_t k = 0; k < topics; ++k)
        formats::AppendEntry({header.rows, k, all[i * topics + k]}, text);
      header.entries += topics;
    }
    comments.Push(ids);
    entries.Push(text);
  };
  documents.Run<std::vector<float>>(infer, spool);

  const std::string banner_and_size = formats::FormatCoordinateHeader(header);
  std::string_view size_line = banner_and_size;
  output.Write(fmt::format("{}\n", formats::TakeLine(size_line)));
  comments.DrainTo(output.sink());
  output.Write(size_line);
  entries.DrainTo(output.sink());
}

}  // namespace

void WriteDocTopics(const formats::TopicModel& model, BagReader& documents, FileFormat format,
                    parallel::ThreadPool& pool, io::Output& output) {
  Inferrer inferrer(model, pool.size());
  if (format == FileFormat::kCsv && documents.shard().index == 0) {
    output.Write("id,known_words");
    for (uint32_t k = 0; k < model.topics; ++k) output.Write(fmt::format(",topic_{}", k));
    output.Write("\n");
  }
  if (format == FileFormat::kMatrixMarket) {
    WriteMatrix(inferrer, model.topics, documents, output);
  } else {
    WriteLines(inferrer, documents, format, output);
  }
}

}  // namespace latent::lda
