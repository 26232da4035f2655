// The little that the sampler needs of a GPU. The tests have another, which runs on the CPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "formats/remedy.h"
#include "lib/lda/gibbs/gpu/kernel.h"
#include "lib/lda/gibbs/gpu/passes.h"

namespace latent::lda::gibbs {

// Every call has finished, or thrown, when it returns.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual size_t FreeBytes() const = 0;
  virtual size_t MaxSharedBytes() const = 0;  // The limit is for a block.

  virtual std::shared_ptr<void> Allocate(size_t bytes) = 0;
  virtual void Zero(void* memory, size_t bytes) = 0;
  // Either pointer may be in the device's memory. Threads may copy at once.
  virtual void Copy(const void* from, size_t bytes, void* to) = 0;
  virtual void Sweep(const SweepArguments& sweep, uint32_t warps_per_block) = 0;
  virtual void Run(const Pass& pass) = 0;
};

// There is no card to run on, as opposed to one on which our code fails.
class NoGpu : public formats::JobError {
 public:
  explicit NoGpu(const std::string& reason) : JobError(reason, "use --device cpu") {
    failure = formats::Failure::kNoGpu;
  }
};

// The first card that CUDA_VISIBLE_DEVICES allows.
std::unique_ptr<Device> OpenCudaDevice();

}  // namespace latent::lda::gibbs
