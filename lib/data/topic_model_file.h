// Opens a topic model.
#pragma once

#include <string>

#include "formats/topic_model.h"

namespace latent::data {

// The counts are mapped, not copied.
formats::TopicModel OpenTopicModel(const std::string& path);

}  // namespace latent::data
