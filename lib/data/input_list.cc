#include "lib/data/input_list.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace latent::data {

InputList::InputList(std::vector<InputPart> parts, io::Context& context)
    : context_(&context), parts_(std::move(parts)) {
  std::erase_if(parts_, [](const InputPart& part) { return part.text.empty(); });
  for (const auto& [path, text, effort] : parts_) {
    struct stat status {};
    if (path == io::kStandardStream) {
      fstat(STDIN_FILENO, &status);
    } else if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0) {
      throw io::IoError::FromErrno(path, "open");
    }
    if (!S_ISREG(status.st_mode)) total_bytes_.reset();
    if (total_bytes_) *total_bytes_ += effort * status.st_size;
  }
}

bool InputList::OpenNext() {
  if (current_) closed_bytes_ += current_->stored_bytes_read();
  current_.reset();
  if (next_ < parts_.size()) current_.emplace(parts_[next_++].path, *context_);
  return current_.has_value();
}

std::optional<double> InputList::fraction() const {
  if (total_bytes_.value_or(0) == 0) return std::nullopt;
  const double read = closed_bytes_ + (current_ ? current_->stored_bytes_read() : 0);
  return std::min(1.0, read / *total_bytes_);
}

}  // namespace latent::data
