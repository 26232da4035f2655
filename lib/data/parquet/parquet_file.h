// Cuts a Parquet file into blocks of rows.
#pragma once

#include <memory>

#include "lib/data/record_file.h"
#include "lib/io/input.h"

namespace latent::data {

// A shard has the row groups that start in its part of the rows. The footer comes last, so a pipe
// or a compressed file is first copied to a spool.
std::unique_ptr<RecordFile> OpenParquetFile(io::Input input, const Overlap& overlap,
                                            const RecordInputs& inputs,
                                            const RecordRequest& request);

}  // namespace latent::data
