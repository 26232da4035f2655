// An array in a device's memory. It starts as rubbish, unless it is given values.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lib/lda/gibbs/gpu/device.h"

namespace latent::lda::gibbs {

template <class T>
class DeviceArray {
 public:
  DeviceArray(Device& device, size_t size)
      : device_(device), size_(size), memory_(device.Allocate(size * sizeof(T))) {}
  DeviceArray(Device& device, std::span<const T> values) : DeviceArray(device, values.size()) {
    Upload(values);
  }

  size_t size() const { return size_; }
  T* data() const { return static_cast<T*>(memory_.get()); }

  void Zero() { device_.Zero(data(), size_ * sizeof(T)); }
  void Upload(std::span<const T> values, size_t first = 0) {
    device_.Copy(values.data(), values.size_bytes(), data() + first);
  }
  // As many of the first values as fit.
  void DownloadTo(std::span<T> values) const {
    device_.Copy(data(), values.size_bytes(), values.data());
  }
  std::vector<T> Download() const {
    std::vector<T> values(size_);
    DownloadTo(values);
    return values;
  }

 private:
  Device& device_;
  size_t size_;
  std::shared_ptr<void> memory_;
};

}  // namespace latent::lda::gibbs
