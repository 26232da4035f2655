// The articles of a MediaWiki dump as records, without their markup.
#pragma once

#include <memory>

#include "lib/data/record_file.h"
#include "lib/io/input.h"

namespace latent::data {

bool IsWikiDump(io::Input& input);

// Gives the articles that start in the `part`. With fields, they are JSON with the keys id, title
// and text. Without, each is a line.
std::unique_ptr<RecordFile> OpenWikiDump(io::Input input, Interval part, bool has_fields,
                                         const RecordRequest& request);

}  // namespace latent::data
