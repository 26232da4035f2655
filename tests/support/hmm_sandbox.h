// A sandbox that holds textbook hidden Markov models.
#pragma once

#include <string>
#include <string_view>

#include "tests/support/sandbox.h"

namespace latent::test {

// health.json is Wikipedia's patient, and numbered.json the same without names. mahout.json is
// Mahout's test model, ice.json Eisner's ice creams, and gc.json Gonze's GC content, over ACGT.
// stuck.json stays in state 0, which emits only 0.
class HmmSandbox : public Sandbox {
 protected:
  HmmSandbox();

  static std::string Model(std::string_view start, std::string_view transition,
                           std::string_view emission, std::string_view more_keys = "");
};

}  // namespace latent::test
