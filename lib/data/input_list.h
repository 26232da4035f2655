// The inputs of one command, opened one after another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/data/input_part.h"
#include "lib/io/input.h"

namespace latent::data {

class InputList {
 public:
  // Checks now that every path can be read, so that a typo in the last does not waste the run.
  // Passes over the empty ones. It is for the caller to keep within the others.
  InputList(std::vector<InputPart> parts, io::Context& context);

  // Closes the current input and opens the next. Returns false after the last.
  bool OpenNext();

  // Null before the first input and after the last.
  io::Input* current() { return current_ ? &*current_ : nullptr; }
  const InputPart& part() const { return parts_[next_ - 1]; }

  // The share of all stored bytes that has been read, unless an input is a pipe.
  std::optional<double> fraction() const;

 private:
  io::Context* context_;
  std::vector<InputPart> parts_;
  size_t next_ = 0;
  std::optional<io::Input> current_;
  std::optional<uint64_t> total_bytes_ = 0;
  uint64_t closed_bytes_ = 0;
};

}  // namespace latent::data
