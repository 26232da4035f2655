// The object that a JSON model may have as its "emission", as it is written.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "formats/hmm/density.h"

namespace latent::formats {

struct DensityFields {
  // Lists of lists, of which those at one depth have one length.
  struct Array {
    std::vector<size_t> shape;
    std::vector<double> values;
  };

  // With one column, a number may stand for a row. A key that is missing or does not suit the type,
  // and a wrong shape, are FormatErrors.
  Density Resolve(const Alphabet& states) &&;

  std::string type;
  Alphabet columns;
  std::map<std::string, Array, std::less<>> arrays;
};

}  // namespace latent::formats
