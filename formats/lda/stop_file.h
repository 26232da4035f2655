// A file of stop words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

// Entries stand between line ends, commas, semicolons, tabs and bars, or in a table's column
// "word". An entry may have several words. With `is_table`, a lone "word" is a header too.
std::vector<std::string> ParseStopFile(std::string_view text, bool is_table);

}  // namespace latent::formats
