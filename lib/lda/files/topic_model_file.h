// Opens a topic model.
#pragma once

#include <string>

#include "formats/lda/topic_model.h"

namespace latent::lda {

// The counts are mapped, not copied.
formats::TopicModel OpenTopicModel(const std::string& path);

}  // namespace latent::lda
