// The short lists that users type, with an entry on each line.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace latent::formats {

// Calls `parse` for each line that is neither blank nor a comment, and gives its errors that line.
// A comment opens with "#".
void ForEachTypedLine(std::string_view text, const std::function<void(std::string_view)>& parse);

// East Asian keyboards type wide forms of spaces and punctuation, and word processors curl quotes.
std::string WithAsciiMarks(std::string_view line);

}  // namespace latent::formats
