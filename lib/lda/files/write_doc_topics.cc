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

void AppendTheta(std::span<const float> theta, char separator, std::string& text) {
  for (const float share : theta) {
    formats::AppendGeneral(text, share, kShareDigits);
    text += separator;
  }
  text.pop_back();
}

template <char kSeparator>
void AppendRow(const Bag& bag, std::span<const float> theta, std::string& text) {
  (kSeparator == ',' ? formats::AppendCsvCell : formats::AppendTsvField)(text, bag.id);
  formats::AppendGeneral(text += kSeparator, TokensOf(bag.terms), kTokenDigits);
  AppendTheta(theta, kSeparator, text += kSeparator);
  text += '\n';
}

void AppendJson(const Bag& bag, std::span<const float> theta, std::string& text) {
  text += R"({"id":)";
  if (bag.id_is_json) {
    text += bag.id;
  } else {
    formats::AppendJsonString(text, bag.id);
  }
  formats::AppendGeneral(text += R"(,"known_words":)", TokensOf(bag.terms), kTokenDigits);
  AppendTheta(theta, ',', text += R"(,"topics":[)");
  text += "]}\n";
}

// A document without a known word is an empty row. Ids go in comments before the size line.
void WriteMatrix(uint32_t topics, BagReader& documents, io::Output& output,
                 const std::string& temp_dir) {
  constexpr size_t kSpoolMemory = 64 << 20;
  formats::MatrixHeader header{.columns = topics};
  data::SpoolQueue comments(temp_dir, kSpoolMemory);
  data::SpoolQueue entries(temp_dir, kSpoolMemory);
  std::string text;
  documents.ForEachInferred([&](const Bag& bag) {
    if (++header.rows == 0) throw std::runtime_error("too many documents for one matrix");
    formats::AppendTsvField(text = "%id ", bag.id);
    comments.Push(text += '\n');
    if (bag.terms.empty()) return;
    text.clear();
    for (uint32_t k = 0; k < topics; ++k)
      formats::AppendEntry({header.rows - 1, k, bag.theta[k]}, text);
    entries.Push(text);
    header.entries += topics;
  });

  const std::string banner_and_size = formats::FormatCoordinateHeader(header);
  std::string_view size_line = banner_and_size;
  output.Write(fmt::format("{}\n", formats::TakeLine(size_line)));
  comments.DrainTo(output.sink());
  output.Write(size_line);
  entries.DrainTo(output.sink());
}

}  // namespace

void WriteDocTopics(const formats::TopicModel& model, const BagInputs& inputs, FileFormat format,
                    io::Output& output, data::Context& context) {
  BagReader documents(inputs, model, context);
  if (format == FileFormat::kMatrixMarket)
    return WriteMatrix(model.topics, documents, output, context.temp_dir);
  if (format == FileFormat::kCsv && inputs.records.shard.index == 0) {
    output.Write("id,known_words");
    for (uint32_t k = 0; k < model.topics; ++k) output.Write(fmt::format(",topic_{}", k));
    output.Write("\n");
  }
  const auto append = format == FileFormat::kTsv   ? AppendRow<'\t'>
                      : format == FileFormat::kCsv ? AppendRow<','>
                                                   : AppendJson;
  const Inferrer inferrer(model);
  documents.Run([&](const Bag& bag, Fitter& fitter,
                    std::string& text) { append(bag, inferrer.Infer(bag.terms, fitter), text); },
                [&](std::span<const Bag> /*bags*/, std::string_view text) {
                  output.Write(text);
                  output.Flush();
                });
}

}  // namespace latent::lda
