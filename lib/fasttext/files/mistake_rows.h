// An evaluation's mistakes as rows of JSON Lines, CSV or TSV.
#pragma once

#include "formats/bytes.h"
#include "lib/data/file_format.h"
#include "lib/fasttext/evaluate/evaluate.h"

namespace latent::fasttext {

void WriteMistakes(const Evaluation& evaluation, data::FileFormat format,
                   const formats::ByteSink& sink);

}  // namespace latent::fasttext
