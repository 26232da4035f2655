// Shrinks a model by storing its input rows as 16-bit floats or 8-bit integers.
#pragma once

#include "formats/bytes.h"
#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/model.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

// Everything but the input matrix is kept as it is.
void WriteCompacted(const Model& source, formats::RowType type, parallel::ThreadPool& pool,
                    const formats::ByteSink& sink);

}  // namespace latent::fasttext
