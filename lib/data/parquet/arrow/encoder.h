// Writes Parquet with libparquet, so that threads can encode the row groups of one file at once.
#pragma once

#include <parquet/metadata.h>

#include "lib/data/parquet/library.h"

namespace latent::data {

std::unique_ptr<ParquetEncoder> MakeArrowEncoder(const parquet::FileMetaData& input,
                                                 std::span<const OutputField> added,
                                                 const std::string& parent);

}  // namespace latent::data
