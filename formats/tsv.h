// Fields that stay on their line and in their column, whatever they hold.
#pragma once

#include <string>
#include <string_view>

namespace latent::formats {

// Writes a tab, LF, CR or backslash as \t, \n, \r or \\, as PostgreSQL and jq do. A
// field that opens with a quote or like a formula gets a backslash first.
void AppendTsvField(std::string& text, std::string_view field);

// Undoes that. Any other backslash stands for itself.
std::string ParseTsvField(std::string_view field);

}  // namespace latent::formats
