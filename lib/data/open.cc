#include "lib/data/open.h"

#include <fmt/format.h>

#include "lib/data/data_error.h"
#include "lib/io/encoding.h"

namespace latent::data {

void ExpectText(io::Input& input, const std::string& encoding) {
  for (const formats::FileKind& kind : formats::KnownKinds()) {
    if (encoding != io::kBytes && !kind.is_text && input.StartsWith(kind.magic)) {
      throw DataError(input.name(), fmt::format("this is {}, not text", kind.description));
    }
  }
  input.DecodeAsText(encoding);
}

io::Input OpenText(const std::string& path, io::Context& context, const std::string& encoding) {
  io::Input input(path, context);
  ExpectText(input, encoding);
  return input;
}

io::MappedFile OpenBinary(const std::string& path, io::Context& context,
                          const formats::FileKind& kind) {
  io::Input input(path, context);
  return OpenBinary(input, kind);
}

io::MappedFile OpenBinary(io::Input& input, const formats::FileKind& kind) {
  constexpr size_t kLongerThanAnyMagic = 64;
  InFile(input.name(), [&] { formats::RequireKind(input.Peek(kLongerThanAnyMagic), kind); });
  return io::MappedFile(input);
}

}  // namespace latent::data
