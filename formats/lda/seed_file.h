// The file in which users give topics seed words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

struct SeededTopic {
  std::string name;
  std::vector<std::string> words;  // One that ends in "*" stands for all that start so.
};

// Lines such as "climate: warming carbon". Words stand between commas, semicolons or tabs, or on a
// line without those between spaces. Double quotes are passed over, and so is all after " # ".
std::vector<SeededTopic> ParseSeedFile(std::string_view text);

}  // namespace latent::formats
