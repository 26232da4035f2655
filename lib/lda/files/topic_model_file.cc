#include "lib/lda/files/topic_model_file.h"

#include <memory>

#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::lda {

formats::TopicModel OpenTopicModel(const std::string& path) {
  const auto file = std::make_shared<io::MappedFile>(data::OpenBinary(path, formats::kTopicModel));
  formats::TopicModel model =
      data::InFile(file->name(), [&] { return formats::ParseTopicModel(file->bytes()); });
  model.storage = file;
  return model;
}

}  // namespace latent::lda
