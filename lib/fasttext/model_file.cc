#include "lib/fasttext/model_file.h"

#include "formats/compact_model.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::fasttext {
namespace {

constexpr uint64_t kPopulateAfterBytes = 8 << 10;  // This much text touches most pages of a model.
constexpr uint64_t kVerifyAtOnceBytes = 64 << 20;
constexpr uint64_t kModelBytesPerInputByte = 32;

io::MappedFile Open(const std::string& path) {
  io::Input input(path);
  const bool compact = input.StartsWith(formats::kCompactModel.magic);
  return data::OpenBinary(input, compact ? formats::kCompactModel : formats::kFastTextModel);
}

}  // namespace

ModelFile::ModelFile(const std::string& path) : file_(Open(path)) {
  const std::string_view bytes = file_.bytes();
  const bool compact = bytes.starts_with(formats::kCompactModel.magic);
  model_ = data::InFile(name(), [&] {
    return compact ? formats::ParseCompactModel(bytes) : formats::ParseFastTextModel(bytes);
  });
  if (compact && bytes.size() <= kVerifyAtOnceBytes) {
    Verify();
  } else if (compact) {
    verify_after_bytes_ = bytes.size() / kModelBytesPerInputByte;
  }
}

const formats::FastTextModel& ModelFile::supervised_model() const {
  if (model_.settings.kind != formats::ModelKind::kSupervised) {
    throw data::DataError(name(), "this model holds word vectors; it is not a classifier");
  }
  if (model_.labels.empty()) throw data::DataError(name(), "this model has no labels");
  return model_;
}

void ModelFile::PrepareFor(uint64_t bytes_before, uint64_t bytes_after) const {
  if (bytes_after >= kPopulateAfterBytes) file_.Populate();
  if (bytes_before < verify_after_bytes_ && verify_after_bytes_ <= bytes_after) Verify();
}

void ModelFile::Verify() const {
  data::InFile(name(), [&] { formats::VerifyCompactModel(file_.bytes()); });
}

}  // namespace latent::fasttext
