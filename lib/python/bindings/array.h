// NumPy's arrays, on their way in and out.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace latent::python {

namespace nb = nanobind;

// An argument that is read in place, unless it has another type or has gaps.
template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// The array takes the values without copying them.
template <class T>
nb::ndarray<nb::numpy, T> ToArray(std::vector<T> values, std::initializer_list<size_t> shape) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  return {owned.release()->data(), shape, owner};
}

template <class T>
nb::ndarray<nb::numpy, T> ToVector(std::vector<T> values) {
  const size_t size = values.size();
  return ToArray(std::move(values), {size});
}

template <class T>
nb::ndarray<nb::numpy, T> ToMatrix(std::vector<T> values, size_t columns) {
  const size_t rows = values.size() / columns;
  return ToArray(std::move(values), {rows, columns});
}

}  // namespace latent::python
