// A sandbox with labelled text to train on, and Debian's fastText to compare with.
#pragma once

#include <cstdint>
#include <string>

#include "lib/fasttext/examples.h"
#include "tests/support/sandbox.h"

namespace latent::test {

// Lines in `languages` made-up languages that share some syllables, some with accents or Chinese
// characters. Labels are skewed in frequency, and some lines have two.
std::string LabelledText(size_t lines, uint32_t languages, uint32_t seed);

// The same lines, for an engine.
fasttext::ExampleSource LabelledExamples(size_t lines, uint32_t languages, uint32_t seed);

// Holds train.txt and test.txt.
class FastTextSandbox : public Sandbox {
 protected:
  FastTextSandbox();

  // Trains NAME.bin on train.txt, small and on one thread.
  void Train(const std::string& name, const std::string& flags) const;
};

// Its tests are skipped where there is no fasttext command.
class FastTextOracle : public FastTextSandbox {
 protected:
  void SetUp() override;
};

}  // namespace latent::test
