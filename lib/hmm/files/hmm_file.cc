#include "lib/hmm/files/hmm_file.h"

#include "formats/hmm/hmm_json.h"
#include "formats/hmm/mahout_model.h"
#include "formats/limits.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/io/memory_limit.h"

namespace latent::hmm {

formats::HmmParameters LoadHmm(const std::string& path, std::optional<size_t> max_memory) {
  constexpr size_t kOpeningBytes = 4096;
  // Threads for bzip2 are reserved on opening, and must leave most of the memory to the model.
  io::MemoryLimit& memory = io::Unconverted().memory;
  memory.max_bytes = max_memory;
  memory.taken = max_memory.value_or(0) / 4 * 3;
  io::Input input(path, io::Unconverted());
  memory.taken = 0;

  return data::InFile(input.name(), [&] {
    const bool is_mahout = formats::LooksLikeMahoutModel(input.Peek(4));
    if (!is_mahout) {
      data::ExpectText(input);
      formats::RequireJsonOpening(input.Peek(kOpeningBytes));
    }
    const std::string_view bytes = input.Peek(formats::kMaxTextFileBytes + 1);
    formats::RequireWithinLimit(bytes.size(), "bytes", formats::kMaxTextFileBytes);
    return is_mahout ? formats::ParseMahoutModel(bytes) : formats::ParseHmmJson(bytes);
  });
}

}  // namespace latent::hmm
