// The characters of a str, which any thread can turn into UTF-8. Python's own conversion needs the
// interpreter's lock, and leaves a copy in the str for as long as that lives.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <string>

namespace latent::python {

namespace nb = nanobind;

// Only the constructor needs the interpreter's lock. The str must outlive the object.
class StrView {
 public:
  // Throws nb::type_error for anything but a str.
  explicit StrView(nb::handle text);

  // Throws nb::type_error for a surrogate.
  void AppendUtf8(std::string& bytes) const;

 private:
  const void* data_;
  size_t size_;
  int width_;  // The bytes of each character.
  bool is_ascii_;
};

}  // namespace latent::python
