// Turns text, however it was saved, into UTF-8 whose lines end in LF or CRLF.
#pragma once

#include <memory>
#include <string>

#include "lib/io/source.h"

namespace latent::io {

// The encoding of text that is to be taken as it is, valid or not, as fastText takes it.
inline constexpr const char* kBytes = "bytes";

// A byte-order mark is dropped, and selects UTF-16 or UTF-32; without one, the bytes are
// converted from `encoding`, a name that iconv knows, or pass unchecked if that is empty.
// The first line end decides between LF and CR, and LF after CR is an IoError that gives `name`.
// As kBytes, CR ends lines only in text without any LF.
std::unique_ptr<BufferedSource> DecodeText(std::unique_ptr<BufferedSource> source,
                                           const std::string& name,
                                           const std::string& encoding = "");

bool HasByteOrderMark(BufferedSource& source);

bool IsKnownEncoding(const std::string& encoding);

}  // namespace latent::io
