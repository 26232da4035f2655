// Infers the topics of a stream of documents, and writes a row for each.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/data/file_format.h"
#include "lib/io/output.h"
#include "lib/lda/files/bag_reader.h"

namespace latent::lda {

// TSV, CSV and JSON Lines are flushed as documents arrive. A matrix opens with its size, so it is
// spooled until the end. The fields that `carried` asks for stand after the id, and not in a
// matrix.
void WriteDocTopics(const formats::TopicModel& model, const BagInputs& inputs,
                    const BagRequest& carried, data::FileFormat format, io::Output& output,
                    data::Context& context);

}  // namespace latent::lda
