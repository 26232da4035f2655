// What a model records of each run of training.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/lda/topic_model.h"
#include "lib/lda/options.h"

namespace latent::lda {

// `model` has the words, the seeds and the last checksum of this run. `parent` may be null.
formats::Provenance RecordRun(const TrainOptions& given, std::string_view text_flags,
                              const formats::TopicModel& model, uint64_t documents,
                              const formats::TopicModel* parent);

}  // namespace latent::lda
