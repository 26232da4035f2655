// The whole job of lda-diff: from two models to a report of what changed.
#pragma once

#include <cstddef>
#include <string>

#include "lib/data/file_format.h"
#include "lib/io/context.h"

namespace latent::lda {

// As TSV, CSV, JSON or HTML, with the `top` words of each topic.
std::string DiffModels(const std::string& old_path, const std::string& new_path, size_t top,
                       data::FileFormat format, io::Context& context);

}  // namespace latent::lda
