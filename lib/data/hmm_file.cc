#include "lib/data/hmm_file.h"

#include "formats/limits.h"
#include "formats/mahout_model.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::data {

formats::HmmParameters LoadHmm(const std::string& path) {
  io::Input input(path);
  const bool is_mahout = formats::LooksLikeMahoutModel(input.Peek(4));
  if (!is_mahout) ExpectText(input);
  const std::string bytes = input.ReadAll(formats::kLargestTextFile);
  return InFile(input.name(), [&] {
    return is_mahout ? formats::ParseMahoutModel(bytes) : formats::ParseHmmJson(bytes);
  });
}

}  // namespace latent::data
