// Opens a file as the kind that the caller expects, or says what it is instead.
#pragma once

#include <string>

#include "formats/file_kind.h"
#include "lib/io/input.h"
#include "lib/io/mapped_file.h"

namespace latent::data {

// Decodes `input` as text from here on. A known binary kind is a DataError, unless it is
// read as bytes.
void ExpectText(io::Input& input, const std::string& encoding = "");

io::Input OpenText(const std::string& path, io::Context& context, const std::string& encoding = "");

// A binary file of this kind, mapped if possible. A wrong kind is refused before it is read in.
io::MappedFile OpenBinary(const std::string& path, io::Context& context,
                          const formats::FileKind& kind);
io::MappedFile OpenBinary(io::Input& input, const formats::FileKind& kind);

}  // namespace latent::data
