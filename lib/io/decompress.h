// Recognises compressed input by its first bytes and unpacks it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lib/io/codec.h"
#include "lib/io/context.h"
#include "lib/io/source.h"

namespace latent::io {

std::optional<Compression> DetectCompression(BufferedSource& source);
// The same for a file that opens with these bytes. Sixteen are enough.
std::optional<Compression> DetectCompression(std::string_view head);

// The contents of all the streams in `source`, which may be of different kinds. Zero bytes after a
// stream are padding; anything else that is no stream is an IoError, as is a truncated or corrupt
// one. `name` is for those errors. The context's threads and memory limit apply to bzip2.
std::unique_ptr<Source> Decompress(std::unique_ptr<BufferedSource> source, std::string name,
                                   Context& context);

}  // namespace latent::io
