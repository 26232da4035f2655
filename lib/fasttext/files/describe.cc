#include "lib/fasttext/files/describe.h"

#include <array>
#include <string>
#include <vector>

#include "formats/fasttext/fasttext_checkpoint.h"
#include "formats/fasttext/word_vectors.h"
#include "formats/file_kind.h"
#include "formats/receipt.h"
#include "formats/text.h"
#include "lib/fasttext/filter/tally.h"
#include "lib/fasttext/model.h"
#include "lib/io/mapped_file.h"

namespace latent::fasttext {
namespace {

using formats::Description;

// The settings are named as their flags.
void AddSettings(const formats::FastTextSettings& settings, Description& about) {
  constexpr std::array kModels = {"cbow", "skipgram", "supervised"};
  constexpr std::array kLosses = {"hs", "ns", "softmax", "ova"};
  about.AddText("model", kModels.at(static_cast<size_t>(settings.kind) - 1));
  about.AddText("loss", kLosses.at(static_cast<size_t>(settings.loss) - 1));
  about.AddNumber("dim", settings.dim);
  about.AddNumber("epoch", settings.epoch);
  about.AddNumber("minCount", settings.min_count);
  about.AddNumber("wordNgrams", settings.word_ngrams);
  about.AddNumber("minn", settings.minn);
  about.AddNumber("maxn", settings.maxn);
  about.AddNumber("bucket", settings.bucket);
  about.AddNumber("ws", settings.ws);
  about.AddNumber("neg", settings.neg);
  about.AddNumber("lrUpdateRate", settings.lr_update_rate);
  about.AddNumber("t", settings.t);
}

std::string_view RowTypeOf(const formats::FastTextMatrix& matrix) {
  if (const auto* compact = std::get_if<formats::CompactMatrix>(&matrix))
    return compact->type == formats::RowType::kHalf ? "f16" : "int8";
  return std::holds_alternative<formats::DenseMatrix>(matrix) ? "f32" : "quantised";
}

Description OfModel(const io::MappedFile& file) {
  const Model model(file.name(), file.bytes());
  const formats::FastTextModel& parts = model.parts();
  Description about =
      model.is_compact()
          ? formats::DescribeBinary("compact-model", file.bytes(), formats::kCompactModel.magic)
          : formats::DescribeBinary("fasttext-model", file.bytes(), formats::kFastTextModel.magic);
  AddSettings(parts.settings, about);
  about.AddText("rows", RowTypeOf(parts.input));
  about.AddFlag("pruned", parts.kept_buckets.has_value());
  about.AddNumber("tokens", parts.training_tokens);
  about.AddNumber("words", parts.words.size());
  about.AddNumber("labels", parts.labels.size());
  std::vector<std::string> labels;
  labels.reserve(parts.labels.size());
  for (const formats::CountedToken& label : parts.labels) labels.emplace_back(label.text);
  if (!labels.empty()) about.AddNames("names", labels);
  if (parts.provenance) about.history = {*parts.provenance};
  return about;
}

Description OfCheckpoint(std::string_view bytes) {
  const formats::FastTextCheckpoint checkpoint = formats::ParseFastTextCheckpointHead(bytes);
  Description about =
      formats::DescribeBinary("fasttext-checkpoint", bytes, formats::kFastTextCheckpoint.magic);
  about.AddNumber("steps", checkpoint.head.steps);
  about.AddNumber("examples", checkpoint.head.examples);
  about.AddText("run", checkpoint.run);
  return about;
}

Description OfReceipt(std::string_view bytes) {
  const formats::Receipt receipt = formats::ParseReceipt(bytes);
  const data::Totals totals = Tally::FromBytes(receipt.counts).Totals();
  Description about = formats::DescribeBinary("receipt", bytes, formats::kReceipt.magic);
  about.AddNumber("input_bytes", receipt.stamp.size);
  about.AddNumber("read", totals.good + totals.skipped());
  about.AddNumber("kept", totals.written);
  std::vector<std::string> files;
  files.reserve(receipt.files.size());
  for (const formats::Receipt::File& file : receipt.files) files.push_back(file.name);
  about.AddNames("files", files);
  return about;
}

Description OfVectors(std::string_view head) {
  const formats::VectorsHeader header = formats::ParseVectorsHeader(formats::TakeLine(head));
  Description about{"word-vectors"};
  about.AddNumber("words", header.count);
  about.AddNumber("dim", header.dim);
  return about;
}

}  // namespace

std::optional<Description> Describe(io::Input& input) {
  if (input.StartsWith(formats::kFastTextModel.magic) ||
      input.StartsWith(formats::kCompactModel.magic))
    return OfModel(io::MappedFile(input));
  if (input.StartsWith(formats::kFastTextCheckpoint.magic))
    return OfCheckpoint(io::MappedFile(input).bytes());
  if (input.StartsWith(formats::kReceipt.magic)) return OfReceipt(io::MappedFile(input).bytes());
  const std::string_view head = input.Peek(sizeof(formats::FastTextSettings));
  if (input.name().find(".vec") != std::string::npos && formats::OpensAsWordVectors(head))
    return OfVectors(head);
  return std::nullopt;
}

}  // namespace latent::fasttext
