#include "lib/fasttext/files/load.h"

#include <fmt/format.h>

#include <optional>
#include <set>

#include "formats/fasttext/thresholds.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/line_reader.h"
#include "lib/data/open.h"

namespace latent::fasttext {
namespace {

Model ReadModel(io::Input& input) {
  const std::string_view head = input.Peek(sizeof(formats::FastTextSettings));
  data::InFile(input.name(), [&] { formats::RefuseLookalikes(head); });
  const std::string_view magic = formats::kCompactModel.magic;
  const bool compact = !head.empty() && magic.starts_with(head.substr(0, magic.size()));
  const io::MappedFile file =
      data::OpenBinary(input, compact ? formats::kCompactModel : formats::kFastTextModel);
  Model model(file.name(), file.bytes(), [file] { file.Populate(); });
  model.Keep(file);
  return model;
}

// `dim` is the dimension that the vectors must have, if any.
formats::WordVectors ReadVectors(io::Input input, const std::string& path,
                                 std::optional<size_t> dim, bool ignores_excess) {
  const std::string name = input.name();
  formats::WordVectors vectors;
  std::optional<formats::VectorsHeader> header;
  const auto parse = [&](std::string_view line) {
    if (formats::Trimmed(line).empty()) return;
    if (header) {
      if (ignores_excess && vectors.words.size() == header->count) return;
      vectors.values.resize(vectors.values.size() + vectors.dim);
      vectors.words.emplace_back(
          formats::ParseVectorLine(line, std::span(vectors.values).last(vectors.dim)));
      return;
    }
    header = formats::ParseVectorsHeader(line);
    vectors.dim = header->dim;
    if (dim.value_or(vectors.dim) == vectors.dim) return;
    throw formats::FormatError(
        fmt::format("the vectors have {} dimensions, not {}", vectors.dim, *dim), 0,
        fmt::format("train with -dim {}", vectors.dim));
  };

  constexpr size_t kBlockBytes = 1 << 20;
  data::LineReader reader(std::move(input), {path}, kBlockBytes, UINT64_MAX, "");
  for (data::LineBlock block; reader.Next(block);) data::ForEachLine(block, parse);
  if (!header) throw data::DataError(name, "is empty");
  if (header->count != vectors.words.size()) {
    throw data::DataError(
        name, fmt::format("declares {} vectors but holds {}", header->count, vectors.words.size()));
  }
  return vectors;
}

}  // namespace

Model LoadModel(const std::string& path, data::Context& context) {
  io::Input input(path, context);
  return ReadModel(input);
}

Model LoadModelOrVectors(const std::string& path, data::Context& context) {
  io::Input input(path, context);
  const bool opens_as_vectors =
      formats::OpensAsWordVectors(input.Peek(sizeof(formats::FastTextSettings)));
  // The binary form of word2vec opens in the same way, and is named .bin.
  if (!path.ends_with(".vec") && (!opens_as_vectors || path.ends_with(".bin")))
    return ReadModel(input);
  Model model;
  const auto& [words, values, dim] =
      model.Keep(ReadVectors(std::move(input), path, std::nullopt, false));
  formats::FastTextModel& parts = model.parts();
  parts.settings = {
      .dim = static_cast<int32_t>(dim), .kind = formats::ModelKind::kSkipgram, .bucket = 0};
  formats::StringTable seen(words.size());
  for (const std::string& word : words) {
    if (seen.Add(word) != parts.words.size())
      throw data::DataError(io::DisplayName(path), formats::Quote(word) + " has two vectors");
    parts.words.push_back({word, 1});
  }
  parts.input = formats::DenseMatrix{std::ssize(words), parts.settings.dim,
                                     formats::AsBytes(std::span(values))};
  return model;
}

formats::WordVectors LoadPretrainedVectors(const std::string& path, const TrainOptions& options,
                                           data::Context& context) {
  return ReadVectors(io::Input(path, context), path, options.Settings().dim, options.exact);
}

void LoadThresholds(const std::string& path, const LabelNames& names, std::span<double> thresholds,
                    data::Context& context) {
  io::Input input = data::OpenText(path, context);
  const std::string text = input.ReadAll(formats::kMaxTextFileBytes);
  const LabelIndex index(names);
  const auto is_label = [&](std::string_view name) { return !index.FindAll(name).empty(); };
  const auto entries =
      data::InFile(input.name(), [&] { return formats::ParseThresholds(text, is_label); });
  std::set<std::string_view> seen;
  for (const auto& entry : entries) {
    std::vector<uint32_t> labels;
    try {
      labels = index.Require(entry.label);
    } catch (const std::invalid_argument& error) {
      throw data::DataError(input.name(), entry.line, error.what());
    }
    const std::optional<uint32_t> own = index.FindOne(entry.label);
    if (!seen.insert(own ? names.Short(*own) : names.WithoutPrefix(entry.label)).second) {
      throw data::DataError(input.name(), entry.line,
                            fmt::format("{} is listed twice", formats::Quote(entry.label)));
    }
    // A label's own line wins over that of its language, whichever comes first.
    for (const uint32_t label : labels) {
      if (own || !seen.contains(names.Short(label))) thresholds[label] = entry.value;
    }
  }
}

}  // namespace latent::fasttext
