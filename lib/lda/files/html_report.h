// One page that shows a model's topics, and loads nothing from anywhere.
#pragma once

#include <string_view>

#include "formats/bytes.h"

namespace latent::lda {

// `topics_json` comes from TopicsAsJson.
void WriteHtmlReport(std::string_view title, std::string_view topics_json,
                     const formats::ByteSink& sink);

}  // namespace latent::lda
