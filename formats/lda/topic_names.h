// The files in which users name topics, and give them seed words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

struct SeededTopic {
  std::string name;
  std::vector<std::string> words;  // One that ends in "*" stands for all that start so.
};

// Lines such as "climate: warming carbon". Words stand between commas, semicolons or tabs, or on a
// line without those between spaces. Blank lines and those that open with "#" are passed over.
std::vector<SeededTopic> ParseSeedFile(std::string_view text);

struct TopicName {
  uint32_t topic;
  std::string name;
};

// "3=Trade" or "3: Trade".
TopicName ParseTopicName(std::string_view text);

// Such lines, or a table with the columns "topic" and "name".
std::vector<TopicName> ParseNameFile(std::string_view text);

// A FormatError unless the names, of which any may be empty, are distinct and fit on a line.
void RequireUsableNames(const std::vector<std::string>& names);

}  // namespace latent::formats
