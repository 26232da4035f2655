// Stands in for cuda_device.cu in a build without nvcc.
#include "lib/lda/gibbs/gpu/device.h"

#ifndef LATENT_HAS_CUDA
namespace latent::lda::gibbs {

std::unique_ptr<Device> OpenCudaDevice() {
  throw NoGpu("this build has no CUDA code, as nvcc was not on the PATH");
}

}  // namespace latent::lda::gibbs
#endif
