// Pages that load nothing from anywhere, and draw themselves from the JSON that they hold.
#pragma once

#include <string>
#include <string_view>

namespace latent::formats {

// Puts the JSON in place of the string "DATA", which is in a script element.
inline std::string FillPage(std::string_view page, std::string_view json) {
  constexpr std::string_view kSlot = R"("DATA")";
  std::string filled(page.substr(0, page.find(kSlot)));
  // JSON has "<" only inside strings, where an escape keeps it from ending the script element.
  for (const char& c : json) filled += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return filled.append(page.substr(page.find(kSlot) + kSlot.size()));
}

}  // namespace latent::formats
