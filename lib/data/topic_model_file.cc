#include "lib/data/topic_model_file.h"

#include <memory>

#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::data {

formats::TopicModel OpenTopicModel(const std::string& path) {
  const auto file = std::make_shared<io::MappedFile>(OpenBinary(path, formats::kTopicModel));
  formats::TopicModel model =
      InFile(file->name(), [&] { return formats::ParseTopicModel(file->bytes()); });
  model.storage = file;
  return model;
}

}  // namespace latent::data
