#include "lib/data/data_error.h"

#include <fmt/format.h>

namespace latent::data {

DataError::DataError(std::string_view file, uint64_t line, std::string_view cause)
    : std::runtime_error(line == 0 ? fmt::format("{}: {}", file, cause)
                                   : fmt::format("{}:{}: {}", file, line, cause)) {}

}  // namespace latent::data
