// Runs the GPU's kernel on the CPU, one thread after another. That checks its logic, and not its
// atomics or its speed.
#pragma once

#include <array>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "lib/lda/gibbs/gpu/device.h"

namespace latent::lda::gibbs {

// A result that differs between the two orders of the lanes shows that a barrier is missing.
struct EmulatedWarp {
  template <class Work>
  void Each(uint32_t count, const Work& work) const {
    for (uint32_t i = 0; i < count; ++i) work(reversed ? count - 1 - i : i);
  }

  template <class Work>
  void EachLane(const Work& work) const {
    Each(kWarpLanes, work);
  }

  template <class Weight>
  int Choose(const Weight& weigh, float uniform) const {
    std::array<float, kWarpLanes> weights{};
    EachLane([&](uint32_t lane) { weights[lane] = weigh(lane); });
    const float point = uniform * std::accumulate(weights.begin(), weights.end(), 0.0F);
    int chosen = -1;
    float through = 0;
    for (int lane = 0; lane < std::ssize(weights) && through <= point; ++lane) {
      through += weights[lane];
      if (weights[lane] > 0) chosen = lane;
    }
    return chosen;
  }

  template <class T>
  static T Read(const T* value) {
    return *value;
  }
  template <class T>
  static T Add(T* value, T change) {
    return std::exchange(*value, *value + change);
  }
  static int32_t Take(int32_t* value) { return std::exchange(*value, 0); }

  bool reversed = false;
};

class EmulatedDevice : public Device {
 public:
  explicit EmulatedDevice(bool reversed, size_t bytes = size_t{1} << 30)
      : warp_{reversed}, bytes_(bytes) {}

  std::string name() const override { return "the emulator"; }
  size_t FreeBytes() const override { return bytes_; }
  size_t MaxSharedBytes() const override { return 227 << 10; }

  std::shared_ptr<void> Allocate(size_t bytes) override {
    const auto memory = std::make_shared<std::vector<char>>(bytes, kRubbish);
    return {memory, memory->data()};
  }

  void Zero(void* memory, size_t bytes) override {
    if (bytes > 0) std::memset(memory, 0, bytes);
  }

  void Run(const Pass& pass) override {
    for (uint64_t index = 0; index < pass.size; ++index) RunPass<EmulatedWarp>(pass, index);
  }

  void Copy(const void* from, size_t bytes, void* to) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  void Sweep(const SweepArguments& sweep, uint32_t warps_per_block) override {
    const auto sample =
        sweep.dense ? SampleWarp<DenseDraw, EmulatedWarp> : SampleWarp<SparseDraw, EmulatedWarp>;
    const uint32_t threads = warps_per_block * kWarpLanes;
    warp_.Each((sweep.warps + warps_per_block - 1) / warps_per_block, [&](uint32_t block) {
      std::vector<char> bytes(SharedMemory::Bytes(sweep.topics, warps_per_block), kRubbish);
      warp_.Each(threads, [&](uint32_t thread) {
        const SharedMemory shared(bytes.data(), sweep.topics, thread / kWarpLanes);
        PrepareBlock<EmulatedWarp>(sweep, shared, thread, threads);
      });
      warp_.Each(warps_per_block, [&](uint32_t warp_in_block) {
        const uint32_t index = block * warps_per_block + warp_in_block;
        const SharedMemory shared(bytes.data(), sweep.topics, warp_in_block);
        if (index < sweep.warps) sample(warp_, sweep, shared, index);
      });
    });
  }

 private:
  static constexpr char kRubbish = 0x7E;  // Huge, as an integer and as a float.

  EmulatedWarp warp_;
  size_t bytes_;
};

}  // namespace latent::lda::gibbs
