// Examples that are read once and then split: to hold some out, or to cross-validate.
#pragma once

#include <functional>
#include <vector>

#include "lib/data/context.h"
#include "lib/fasttext/examples.h"
#include "lib/io/block_spool.h"

namespace latent::fasttext {

// Each example gets a place from 0 to 1. Those of one label are spread evenly, so any stretch has
// its share of each label. Examples with the same words have the same place, so that none is tested
// by a model which has seen it.
class SplitExamples {
 public:
  struct Stretch {
    double first;
    double end;
  };

  SplitExamples(const ExampleSource& source, const std::string& label_prefix, uint64_t seed,
                data::Context& context);

  // These keep the examples' order, and must not outlive this. Origins get the examples' numbers,
  // by which `except` lists some to leave out. Examples without origins cannot be left out.
  ExampleSource Within(Stretch stretch) const { return Select(stretch, true, {}); }
  ExampleSource Outside(Stretch stretch, const std::set<uint64_t>& except = {}) const {
    return Select(stretch, false, except);
  }

 private:
  struct Block {
    std::vector<double> places;
    std::vector<ExampleOrigin> origins;
    std::set<std::string> spellings;
  };

  ExampleSource Select(Stretch stretch, bool is_within, const std::set<uint64_t>& except) const;

  std::string name_;
  io::BlockSpool lines_;
  std::vector<Block> blocks_;
};

}  // namespace latent::fasttext
