// The prose of a MediaWiki page.
#pragma once

#include <string>
#include <string_view>

namespace latent::formats {

// Keeps headings, the cells of tables, and what links and captions show. Drops templates,
// footnotes, formulas, comments, categories, addresses and tags. Markup that is never closed stays
// as text.
void AssignProse(std::string& prose, std::string_view wikitext);

}  // namespace latent::formats
