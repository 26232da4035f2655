// Turns text, however it was saved, into UTF-8 whose lines end in LF or CRLF.
#pragma once

#include <memory>
#include <string>

#include "lib/io/source.h"

namespace latent::io {

// A byte-order mark is dropped, and selects UTF-16 or UTF-32; without one, bytes pass unchecked.
// If the first megabyte has no LF, then CR ends lines. `name` is for errors.
std::unique_ptr<BufferedSource> DecodeText(std::unique_ptr<BufferedSource> source,
                                           const std::string& name);

}  // namespace latent::io
