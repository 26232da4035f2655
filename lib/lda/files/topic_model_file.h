// Opens a topic model, or the topics of another trainer.
#pragma once

#include <string>

#include "formats/lda/topic_model.h"
#include "lib/io/context.h"

namespace latent::lda {

// The counts are mapped, not copied.
formats::TopicModel OpenTopicModel(const std::string& path, io::Context& context);

// One of our models, or a matrix of topics by terms in Matrix Market or NumPy form. A matrix gives
// a model whose counts are its values, with no words, no alpha and an eta of 0.
formats::TopicModel OpenAnyTopics(const std::string& path, io::Context& context);

}  // namespace latent::lda
