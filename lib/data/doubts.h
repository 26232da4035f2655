// Names that were probably made by accident, and would quietly spoil the model that is trained.
// Each function returns a warning about the first that it finds, with the remedy.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace latent::data {

using Doubt = std::optional<std::string>;

// Two that differ only in case, in Unicode's spelling, by a final full stop, or as 1 and 1.0 do.
// `kind` is a plural.
Doubt DoubtLookalikes(std::span<const std::string> names, std::string_view kind);

// Those of a classifier, each with its prefix.
Doubt DoubtLabels(std::span<const std::string> labels, std::string_view prefix);

// Those of sequences, in the order of their first appearance.
Doubt DoubtSymbols(std::span<const std::string> symbols, std::span<const uint64_t> frequencies);

}  // namespace latent::data
