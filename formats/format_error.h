// The error that every parser throws. It knows no file name; lib/data adds that.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "formats/remedy.h"

namespace latent::formats {

class FormatError : public JobError {
 public:
  // `line` counts from 1 within the bytes that the parser was given; 0 means no particular line.
  explicit FormatError(const std::string& cause, uint64_t line = 0, std::string remedy = "")
      : JobError(cause, std::move(remedy)), line_(line) {}

  uint64_t line() const { return line_; }

 private:
  uint64_t line_;
};

}  // namespace latent::formats
