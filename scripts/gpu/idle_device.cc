// With LD_PRELOAD, --device cuda gets a card that only copies, so that the host's work is all that
// takes time.
#include <cstdlib>
#include <cstring>

#include "lib/lda/gibbs/gpu/device.h"

namespace latent::lda::gibbs {
namespace {

class IdleDevice : public Device {
 public:
  std::string name() const override { return "an idle device"; }
  size_t FreeBytes() const override { return size_t{80} << 30; }
  size_t MaxSharedBytes() const override { return 227 << 10; }

  std::shared_ptr<void> Allocate(size_t bytes) override {
    return {std::calloc(bytes + 1, 1), std::free};
  }
  void Zero(void* /*memory*/, size_t /*bytes*/) override {}
  void Copy(const void* from, size_t bytes, void* to) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void Sweep(const SweepArguments& /*sweep*/, uint32_t /*warps_per_block*/) override {}
  void Run(const Pass& /*pass*/) override {}
};

}  // namespace

std::unique_ptr<Device> OpenCudaDevice() { return std::make_unique<IdleDevice>(); }

}  // namespace latent::lda::gibbs
