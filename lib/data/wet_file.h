// Reads a WET file as JSON Lines, with the fields url, id, date and text.
#pragma once

#include <memory>

#include "lib/data/record_file.h"
#include "lib/io/input.h"

namespace latent::data {

// Gives the records that start in `part` of the unpacked bytes.
std::unique_ptr<RecordFile> OpenWetFile(io::Input input, Interval part,
                                        const RecordRequest& request);

}  // namespace latent::data
