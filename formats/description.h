// What latent-info says of one file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/provenance.h"

namespace latent::formats {

struct Description {
  struct Fact {
    std::string key;
    std::string text;
    std::string json;
  };

  void AddText(std::string key, std::string_view text);
  void AddNumber(std::string key, double number);
  void AddFlag(std::string key, bool is_set);
  void AddNames(std::string key, const std::vector<std::string>& names);

  // A line for each fact and each run, or one line of JSON.
  std::string Text(std::string_view file) const;
  std::string Json(std::string_view file) const;

  std::string kind;  // A stable word, such as "topic-model".
  std::vector<Fact> facts;
  std::vector<Provenance> history;  // The earliest run first.
};

// The version of a binary format, which follows its magic number.
uint32_t VersionAfter(std::string_view magic, std::string_view bytes);

// Opens with that version and the checksum of the bytes, which have been parsed.
Description DescribeBinary(std::string kind, std::string_view bytes, std::string_view magic);

}  // namespace latent::formats
