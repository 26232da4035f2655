#include "lib/lda/files/write_doc_topics.h"

#include <fmt/format.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "formats/json_record.h"
#include "formats/lda/matrix_entries.h"
#include "formats/remedy.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/spool_queue.h"
#include "lib/lda/files/table_row.h"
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
  const auto append = kSeparator == ',' ? formats::AppendCsvCell : formats::AppendTsvField;
  append(text, bag.id);
  for (const Bag::Value& value : bag.values) append(text += kSeparator, value.text);
  formats::AppendGeneral(text += kSeparator, TokensOf(bag.terms), kTokenDigits);
  AppendTheta(theta, kSeparator, text += kSeparator);
  text += '\n';
}

void AppendJson(const Bag& bag, std::span<const std::string> fields, std::span<const float> theta,
                std::string& text) {
  text += R"({"id":)";
  if (bag.id_is_json) {
    text += bag.id;
  } else {
    formats::AppendJsonString(text, bag.id);
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    formats::AppendJsonString(text += ',', fields[i]);
    text.append(":").append(bag.values[i].json);
  }
  formats::AppendGeneral(text += R"(,"known_words":)", TokensOf(bag.terms), kTokenDigits);
  AppendTheta(theta, ',', text += R"(,"topics":[)");
  text += "]}\n";
}

// Those of CSV, or the keys of JSON Lines.
std::vector<std::string> ColumnNames(const formats::TopicModel& model,
                                     const std::vector<std::string>& fields, FileFormat format) {
  std::vector<std::string> names = {"id"};
  names.insert(names.end(), fields.begin(), fields.end());
  names.emplace_back("known_words");
  if (format == FileFormat::kJson) names.emplace_back("topics");
  for (uint32_t k = 0; k < model.topics && format == FileFormat::kCsv; ++k)
    names.push_back(model.NameOf(k).empty() ? fmt::format("topic_{}", k) : model.names[k]);
  for (std::set<std::string_view> seen; const std::string& name : names) {
    if (seen.insert(name).second || format == FileFormat::kTsv) continue;
    throw formats::JobError(fmt::format("two columns would be called {}", formats::Quote(name)),
                            name == "id" && !fields.empty()
                                ? "add --id-field id"
                                : "carry fewer, or rename the topic with lda-name");
  }
  return names;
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
    if (++header.rows == 0) throw formats::JobError("too many documents for one matrix");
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

void WriteDocTopics(const formats::TopicModel& model, const BagInputs& inputs,
                    const BagRequest& carried, FileFormat format, io::Output& output,
                    data::Context& context) {
  BagReader documents(inputs, model, context, carried);
  if (format == FileFormat::kMatrixMarket)
    return WriteMatrix(model.topics, documents, output, context.temp_dir);
  bool has_begun = false;
  const auto begin = [&] {
    if (std::exchange(has_begun, true)) return;
    const std::vector<std::string> names = ColumnNames(model, documents.fields(), format);
    if (format == FileFormat::kCsv && inputs.records.shard.index == 0)
      output.Write(TableRow(format, names));
  };
  const Inferrer inferrer(model);
  const auto infer = [&](const Bag& bag, Fitter& fitter, std::string& text) {
    const std::span<const float> theta = inferrer.Infer(bag.terms, fitter);
    if (format == FileFormat::kJson) return AppendJson(bag, documents.fields(), theta, text);
    (format == FileFormat::kCsv ? AppendRow<','> : AppendRow<'\t'>)(bag, theta, text);
  };
  documents.Run(infer, [&](std::span<const Bag> /*bags*/, std::string_view text) {
    begin();
    output.Write(text);
    output.Flush();
  });
  begin();
}

}  // namespace latent::lda
