// Infers the topics of a stream of documents, and writes a row for each.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/data/file_format.h"
#include "lib/io/output.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/parallel/thread_pool.h"

namespace latent::lda {

// TSV, CSV and JSON Lines are flushed as documents arrive. A matrix opens with its size, so it is
// spooled until the end.
void WriteDocTopics(const formats::TopicModel& model, BagReader& documents, data::FileFormat format,
                    parallel::ThreadPool& pool, io::Output& output);

}  // namespace latent::lda
