// A model's topics as JSON, for people's own scripts, for the HTML page and for pyLDAvis.
#pragma once

#include <cstddef>
#include <string>

#include "formats/bytes.h"
#include "formats/lda/topic_model.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

struct ReportSizes {
  size_t words;
  size_t documents;
};

// Each topic's size and top words. If `documents` is not null, also those of them that it has the
// largest shares of. docs/formats.md gives the keys.
std::string TopicsAsJson(const formats::TopicModel& model, ReportSizes most, BagReader* documents,
                         parallel::ThreadPool& pool);

// One object, whose keys are the arguments of pyLDAvis.prepare. Documents without a known word are
// left out.
void WritePyLdaVis(const formats::TopicModel& model, BagReader& documents,
                   parallel::ThreadPool& pool, const formats::ByteSink& sink);

}  // namespace latent::lda
