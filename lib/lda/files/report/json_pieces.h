// The numbers and arrays of the reports' JSON.
#pragma once

#include <string>
#include <string_view>

#include "formats/text.h"

namespace latent::lda {

inline std::string JsonNumber(double number, int digits = 7) {
  std::string json;
  formats::AppendGeneral(json, number, digits);
  return json;
}

// The array of item(i), each of which is JSON, for every i below `count`.
template <class Item>
std::string JsonArray(size_t count, const Item& item, std::string_view separator = ",") {
  std::string json = "[";
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) json += separator;
    json += item(i);
  }
  return json + "]";
}

}  // namespace latent::lda
