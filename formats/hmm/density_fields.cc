#include "formats/hmm/density_fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {

Density DensityFields::Resolve(const Alphabet& states) && {
  const size_t index = std::ranges::find(kDensityNames, type) - kDensityNames.begin();
  if (index == kDensityNames.size()) {
    throw FormatError(fmt::format("the 'type' of an emission is one of {}, not {}",
                                  fmt::join(kDensityNames, ", "), Quote(type)));
  }
  Density density{.type = static_cast<Density::Type>(index), .columns = std::move(columns)};
  const auto take = [&](std::string_view key, size_t depth) {
    const auto found = arrays.find(key);
    if (found == arrays.end())
      throw FormatError(fmt::format("a {} emission needs the key '{}'", type, key));
    Array array = std::move(arrays.extract(found).mapped());
    array.shape.resize(std::max(array.shape.size(), depth), 1);
    if (density.columns.size() == 0) {
      RequireWithinLimit(array.shape.back(), "columns", kMaxColumns);
      density.columns = Alphabet::Numbers(array.shape.back());
    }
    std::vector<size_t> wanted(depth, density.columns.size());
    wanted.front() = states.size();
    if (array.shape == wanted) return std::move(array.values);
    throw FormatError(fmt::format("'{}' needs a row for each state, in the shape {}, not {}", key,
                                  fmt::join(wanted, " by "), fmt::join(array.shape, " by ")));
  };

  if (density.is_given()) {
    if (density.columns.size() == 0) density.columns = states;
    if (arrays.contains("priors")) density.priors = take("priors", 1);
  } else {
    density.means = take(kMeansNames[index], 2);
  }
  if (density.type == Density::Type::kGaussian) {
    density.is_full = arrays.contains("covariances");
    density.variances = density.is_full ? take("covariances", 3) : take("variances", 2);
  }
  if (!arrays.empty()) {
    throw FormatError(
        fmt::format("this {} emission has no use for {}", type, Quote(arrays.begin()->first)));
  }
  return density;
}

}  // namespace latent::formats
