// An order in which texts of one language mostly follow each other, so that the rows that they
// share are still in the CPU's caches. It changes no answer.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace latent::fasttext {

// The indices of the texts, as the leaves of a k-d tree over the frequencies of their first bytes.
std::vector<uint32_t> OrderByLanguage(std::span<const std::string_view> texts);

}  // namespace latent::fasttext
