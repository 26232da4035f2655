#include "lib/fasttext/classifier.h"

#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::fasttext {
namespace {

formats::FastTextModel ParseSupervised(const io::MappedFile& file) {
  formats::FastTextModel model =
      data::InFile(file.name(), [&] { return formats::ParseFastTextModel(file.bytes()); });
  if (model.settings.kind != formats::ModelKind::kSupervised) {
    throw data::DataError(file.name(), "this model holds word vectors; it is not a classifier");
  }
  if (model.labels.empty()) throw data::DataError(file.name(), "this model has no labels");
  return model;
}

}  // namespace

Classifier::Classifier(const std::string& path)
    : file_(data::OpenBinary(path, formats::kFastTextModel)),
      model_(ParseSupervised(file_)),
      features_(model_),
      input_(model_.input),
      output_(model_.settings.loss == formats::Loss::kHierarchical ? MakeTreeLayer(model_)
                                                                   : MakeFlatLayer(model_)) {}

}  // namespace latent::fasttext
