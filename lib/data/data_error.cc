#include "lib/data/data_error.h"

#include <fmt/format.h>

namespace latent::data {

DataError::DataError(std::string_view file, uint64_t line, std::string_view cause,
                     std::string remedy)
    : JobError(line == 0 ? fmt::format("{}: {}", file, cause)
                         : fmt::format("{}:{}: {}", file, line, cause),
               std::move(remedy)) {}

}  // namespace latent::data
