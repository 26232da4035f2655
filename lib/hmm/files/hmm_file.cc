#include "lib/hmm/files/hmm_file.h"

#include "formats/hmm/chromhmm_model.h"
#include "formats/hmm/hmm_json.h"
#include "formats/hmm/mahout_model.h"
#include "formats/limits.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::hmm {

formats::HmmParameters ParseHmm(std::string_view bytes) {
  formats::RequireWithinLimit(bytes.size(), "bytes", formats::kMaxTextFileBytes);
  if (formats::LooksLikeChromHmmModel(bytes)) return formats::ParseChromHmmModel(bytes);
  return formats::LooksLikeMahoutModel(bytes) ? formats::ParseMahoutModel(bytes)
                                              : formats::ParseHmmJson(bytes);
}

formats::HmmParameters LoadHmm(const std::string& path, io::Context& context) {
  // Threads for bzip2 are reserved on opening, and must leave most of the memory to the model.
  context.memory.taken = context.memory.max_bytes.value_or(0) / 4 * 3;
  io::Input input(path, context);
  context.memory.taken = 0;
  return ReadHmm(input);
}

formats::HmmParameters ReadHmm(io::Input& input) {
  constexpr size_t kOpeningBytes = 4096;
  return data::InFile(input.name(), [&] {
    if (!formats::LooksLikeMahoutModel(input.Peek(4))) {
      data::ExpectText(input);
      const std::string_view head = input.Peek(kOpeningBytes);
      if (!formats::LooksLikeChromHmmModel(head)) formats::RequireJsonOpening(head);
    }
    return ParseHmm(input.Peek(formats::kMaxTextFileBytes + 1));
  });
}

}  // namespace latent::hmm
