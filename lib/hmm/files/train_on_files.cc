#include "lib/hmm/files/train_on_files.h"

#include <fmt/format.h>

#include <stdexcept>

#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/observations.h"

namespace latent::hmm {

formats::HmmParameters TrainOnFiles(const std::vector<std::string>& paths,
                                    const SequenceOptions& reading, const std::string& initial_path,
                                    TrainOptions options, data::Observer& observer) {
  const formats::Alphabet* symbols = nullptr;
  if (!initial_path.empty()) {
    const formats::HmmParameters& initial = options.init.emplace(LoadHmm(initial_path));
    if (options.states != 0 && options.states != initial.states.size()) {
      throw std::invalid_argument(fmt::format("--states is {}, but {} has {}", options.states,
                                              initial_path, initial.states.size()));
    }
    symbols = &initial.symbols;
  }
  return TrainBaumWelch(ReadObservations(paths, reading, symbols, options.temp_dir, observer),
                        options, observer);
}

}  // namespace latent::hmm
