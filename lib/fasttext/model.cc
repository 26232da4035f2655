#include "lib/fasttext/model.h"

#include "formats/fasttext/compact_model.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::fasttext {
namespace {

constexpr uint64_t kLongInputBytes = 8 << 10;  // This much text touches most pages of a model.
constexpr uint64_t kVerifyAtOnceBytes = 64 << 20;

io::MappedFile Open(const std::string& path) {
  io::Input input(path);
  const std::string_view head = input.Peek(formats::kCompactModel.magic.size());
  const bool compact = !head.empty() && formats::kCompactModel.magic.starts_with(head);
  return data::OpenBinary(input, compact ? formats::kCompactModel : formats::kFastTextModel);
}

}  // namespace

Model::Model(const std::string& path) : file_(Open(path)) {
  const std::string_view bytes = file_->bytes();
  const bool compact = bytes.starts_with(formats::kCompactModel.magic);
  parts_ = data::InFile(name(), [&] {
    return compact ? formats::ParseCompactModel(bytes) : formats::ParseFastTextModel(bytes);
  });
  if (compact && bytes.size() <= kVerifyAtOnceBytes) {
    Verify();
  } else {
    unverified_ = compact;
  }
}

const formats::FastTextModel& Model::RequireClassifier() const {
  if (parts_.settings.kind != formats::ModelKind::kSupervised) {
    throw data::DataError(name(), "this model holds word vectors; it is not a classifier");
  }
  if (parts_.labels.empty()) throw data::DataError(name(), "this model has no labels");
  return parts_;
}

void Model::PrepareFor(uint64_t bytes_before, uint64_t bytes_after) const {
  if (!file_ || bytes_after < kLongInputBytes) return;
  file_->Populate();
  if (unverified_ && bytes_before < kLongInputBytes) Verify();
}

void Model::Verify() const {
  data::InFile(name(), [&] { formats::VerifyCompactModel(file_->bytes()); });
}

}  // namespace latent::fasttext
