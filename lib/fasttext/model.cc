#include "lib/fasttext/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/fasttext/compact_model.h"
#include "formats/file_kind.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

Model::Model(std::string name, std::string_view bytes, std::function<void()> populate)
    : name_(std::move(name)), file_bytes_(bytes), populate_(std::move(populate)) {
  const bool compact = bytes.starts_with(formats::kCompactModel.magic);
  if (compact) Populate();
  parts_ = data::InFile(name_, [&] {
    return compact ? formats::ParseCompactModel(bytes) : formats::ParseFastTextModel(bytes);
  });
}

void Model::Write(const formats::ByteSink& sink) const {
  (is_compact() ? formats::WriteCompactModel : formats::WriteFastTextModel)(parts_, sink);
}

const formats::FastTextModel& Model::RequireClassifier() const {
  if (parts_.settings.kind != formats::ModelKind::kSupervised) {
    throw data::DataError(name(), "this model holds word vectors; it is not a classifier");
  }
  if (parts_.labels.empty()) throw data::DataError(name(), "this model has no labels");
  return parts_;
}

std::string Model::LabelPrefix(const std::string& given) const {
  if (parts_.labels.empty()) return std::string(kDefaultLabelPrefix);
  std::string_view common = parts_.labels.front().text;
  for (const formats::CountedToken& label : parts_.labels) {
    common = {common.begin(), std::ranges::mismatch(common, label.text).in1};
  }
  if (!common.starts_with(given)) {
    throw formats::OptionError(
        fmt::format("the model's labels, such as {}, do not all start with {}",
                    formats::Quote(parts_.labels.front().text), formats::Quote(given)),
        "leave --label-prefix out");
  }
  if (!given.empty()) return given;
  if (common.empty() || common.starts_with(kDefaultLabelPrefix))
    return std::string(kDefaultLabelPrefix);
  // What the labels share after their last mark, as @en and @es do, belongs to their names. But no
  // word of the model can start with the prefix.
  const auto is_mark = [](unsigned char c) { return std::ispunct(c) != 0; };
  const std::string_view marked(common.begin(),
                                std::find_if(common.rbegin(), common.rend(), is_mark).base());
  const auto opens = [&](const formats::CountedToken& word) {
    return word.text.starts_with(marked);
  };
  return std::string(marked.empty() || std::ranges::any_of(parts_.words, opens) ? common : marked);
}

void Model::Populate(uint64_t input_bytes) const {
  constexpr uint64_t kLongInputBytes = 8 << 10;  // This much text touches most pages of a model.
  if (populate_ && input_bytes >= kLongInputBytes) populate_();
}

}  // namespace latent::fasttext
