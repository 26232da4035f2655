// Turns text, however it was saved, into UTF-8 whose lines end in LF or CRLF.
#pragma once

#include <memory>
#include <string>

#include "lib/io/source.h"

namespace latent::io {

// A byte-order mark is dropped, and selects UTF-16 or UTF-32; without one, the bytes are
// converted from `encoding`, a name that iconv knows, or pass unchecked if that is empty.
// If the first megabyte has no LF, then CR ends lines. `name` is for errors.
std::unique_ptr<BufferedSource> DecodeText(std::unique_ptr<BufferedSource> source,
                                           const std::string& name,
                                           const std::string& encoding = "");

bool IsKnownEncoding(const std::string& encoding);

}  // namespace latent::io
