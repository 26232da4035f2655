#include "tests/support/hmm_sandbox.h"

#include <fmt/format.h>

namespace latent::test {

HmmSandbox::HmmSandbox() {
  std::filesystem::copy(SourcePath("docs/examples/health.json"), Path("health.json"));
  Write("numbered.json",
        Model("[0.6, 0.4]", "[[0.7, 0.3], [0.4, 0.6]]", "[[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]"));
  Write("mahout.json",
        Model("[0.2, 0.1, 0.4, 0.3]",
              "[[0.5,0.1,0.1,0.3], [0.4,0.4,0.1,0.1], [0.1,0,0.8,0.1], [0.1,0.1,0.1,0.7]]",
              "[[0.8,0.1,0.1], [0.6,0.1,0.3], [0.1,0.8,0.1], [0,0.1,0.9]]"));
  Write("ice.json", Model("[0.5, 0.5]", fmt::format("[[{0},{1}], [{1},{0}]]", 8.0 / 9, 1.0 / 9),
                          "[[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]]"));
  Write("gc.json", Model("[0.5, 0.5]", "[[0.5, 0.5], [0.4, 0.6]]",
                         "[[0.2, 0.3, 0.3, 0.2], [0.3, 0.2, 0.2, 0.3]]",
                         R"("states": ["H", "L"], "symbols": ["A", "C", "G", "T"], )"));
  Write("stuck.json", Model("[1, 0]", "[[1, 0], [0, 1]]", "[[1, 0], [0, 1]]"));
}

std::string HmmSandbox::Model(std::string_view start, std::string_view transition,
                              std::string_view emission, std::string_view more_keys) {
  return fmt::format(R"({{{}"start": {}, "transition": {}, "emission": {}}})", more_keys, start,
                     transition, emission);
}

}  // namespace latent::test
