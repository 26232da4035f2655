// Stands in for cuda_device.cu in a build without nvcc.
#include <stdexcept>

#include "lib/lda/gibbs/gpu/device.h"

#ifndef LATENT_HAS_CUDA
namespace latent::lda::gibbs {

std::unique_ptr<Device> OpenCudaDevice() {
  throw std::runtime_error(
      "--device cuda: this build has no CUDA code; build it with nvcc on the PATH, or use "
      "--device cpu");
}

}  // namespace latent::lda::gibbs
#endif
