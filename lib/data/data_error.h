// Errors in what a file holds, with the place where the user will find them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "formats/format_error.h"

namespace latent::data {

// The message is "file: cause" or "file:line: cause".
class DataError : public formats::JobError {
 public:
  DataError(std::string_view file, std::string_view cause, std::string remedy = "")
      : DataError(file, 0, cause, std::move(remedy)) {}
  DataError(std::string_view file, uint64_t line, std::string_view cause, std::string remedy = "");
  // For an error whose message names its file already.
  explicit DataError(const std::exception& error)
      : JobError(error.what(), formats::RemedyOf(error)) {
    failure = formats::FailureOf(error);
  }
};

// The file is sound, but holds nothing to work on.
inline DataError NoDataIn(std::string_view file, std::string_view cause) {
  return formats::Classify(formats::Failure::kNoData, DataError(file, cause));
}

// Returns parse(), and turns its FormatError into a DataError. `first_line` is the line of the
// file on which the parser's bytes begin.
template <class Parse>
decltype(auto) InFile(std::string_view file, const Parse& parse, uint64_t first_line = 1) {
  try {
    return parse();
  } catch (const formats::FormatError& error) {
    throw DataError(file, error.line() == 0 ? 0 : first_line + error.line() - 1, error.what(),
                    error.remedy());
  }
}

}  // namespace latent::data
