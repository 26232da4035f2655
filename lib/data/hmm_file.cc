#include "lib/data/hmm_file.h"

#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::data {

formats::HmmParameters LoadHmm(const std::string& path) {
  constexpr size_t kLargestModel = 1 << 30;
  io::Input input = OpenText(path);
  const std::string text = input.ReadAll(kLargestModel);
  return InFile(input.name(), [&] { return formats::ParseHmmJson(text); });
}

}  // namespace latent::data
