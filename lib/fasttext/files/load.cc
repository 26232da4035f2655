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

Model LoadModel(const std::string& path, data::Context& context) {
  io::Input input(path, context);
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

formats::WordVectors LoadWordVectors(const std::string& path, const TrainOptions& options,
                                     data::Context& context) {
  const size_t dim = options.Settings().dim;
  formats::WordVectors vectors;
  std::optional<formats::VectorsHeader> header;
  const auto parse = [&](std::string_view line) {
    if (formats::Trimmed(line).empty()) return;
    if (header) {
      if (options.exact && vectors.words.size() == header->count) return;
      vectors.values.resize(vectors.values.size() + dim);
      vectors.words.emplace_back(
          formats::ParseVectorLine(line, std::span(vectors.values).last(dim)));
      return;
    }
    header = formats::ParseVectorsHeader(line);
    if (header->dim == dim) return;
    throw formats::FormatError(
        fmt::format("the vectors have {} dimensions, not {}", header->dim, dim), 0,
        fmt::format("train with -dim {}", header->dim));
  };

  data::LineReader reader({path}, context);
  for (data::LineBlock block; reader.Next(block);) data::ForEachLine(block, parse);
  if (!header) throw data::DataError(io::DisplayName(path), "is empty");
  if (header->count != vectors.words.size()) {
    throw data::DataError(io::DisplayName(path), fmt::format("declares {} vectors but holds {}",
                                                             header->count, vectors.words.size()));
  }
  return vectors;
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
