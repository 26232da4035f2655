// Reads what users say of their topics: seed words and names.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/lda/seed_file.h"
#include "formats/lda/topic_model.h"
#include "formats/lda/topic_names.h"
#include "lib/io/context.h"

namespace latent::lda {

std::vector<formats::SeededTopic> ReadSeedWords(const std::string& path, io::Context& context);
std::vector<formats::TopicName> ReadTopicNames(const std::string& path, io::Context& context);

// An empty name removes one. Throws for a topic that the model lacks, or that is named twice.
void NameTopics(formats::TopicModel& model, std::span<const formats::TopicName> names);

}  // namespace latent::lda
