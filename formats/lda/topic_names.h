// The names that users give to topics.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

struct TopicName {
  uint32_t topic;
  std::string name;
};

// "3=Trade". A colon, a comma, a semicolon or a tab may stand for the sign.
TopicName ParseTopicName(std::string_view text);

// Such lines, or a table with the columns "topic" and "name".
std::vector<TopicName> ParseNameFile(std::string_view text);

// A FormatError unless the names, of which any may be empty, are distinct and fit on a line.
void RequireUsableNames(const std::vector<std::string>& names);

}  // namespace latent::formats
