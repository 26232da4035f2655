// All that is particular to CUDA: a warp's primitives, the launch, and the calls of the runtime.
#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include "lib/lda/gibbs/gpu/device.h"

namespace latent::lda::gibbs {
namespace {

struct CudaWarp {
  static constexpr unsigned kAllLanes = 0xFFFFFFFF;

  static __device__ uint32_t Lane() { return threadIdx.x % kWarpLanes; }

  template <class Work>
  __device__ void EachLane(const Work& work) const {
    __syncwarp();
    work(Lane());
    __syncwarp();
  }

  // The first lane whose running sum passes the point; or, if rounding leaves none, the last.
  template <class Weight>
  __device__ int Choose(const Weight& weigh, float uniform) const {
    const float weight = weigh(Lane());
    __syncwarp();
    float through = weight;
#pragma unroll
    for (uint32_t shift = 1; shift < kWarpLanes; shift *= 2) {
      const float below = __shfl_up_sync(kAllLanes, through, shift);
      if (Lane() >= shift) through += below;
    }
    const float point = uniform * __shfl_sync(kAllLanes, through, kWarpLanes - 1);
    const unsigned possible = __ballot_sync(kAllLanes, weight > 0);
    const unsigned passing = possible & __ballot_sync(kAllLanes, through > point);
    return passing != 0 ? __ffs(passing) - 1 : 31 - __clz(possible);
  }

  template <class T>
  static __device__ T Read(const T* value) {
    return *static_cast<const volatile T*>(value);
  }

  // C++ would read a volatile structure one member at a time.
  template <class T>
  static __device__ Four<T> Read(const Four<T>* values) {
    uint4 bits;
    asm volatile("ld.volatile.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                 : "l"(values)
                 : "memory");
    Four<T> four;
    memcpy(&four, &bits, sizeof(four));
    return four;
  }

  static __device__ int32_t Add(int32_t* value, int32_t change) { return atomicAdd(value, change); }
  static __device__ int64_t Add(int64_t* value, int64_t change) {
    using Bits = unsigned long long;
    return static_cast<int64_t>(
        atomicAdd(reinterpret_cast<Bits*>(value), static_cast<Bits>(change)));
  }
  static __device__ int32_t Take(int32_t* value) { return atomicExch(value, 0); }
};

// Registers are held to what lets four blocks share a multiprocessor.
template <template <class> class Draw>
__global__ void __launch_bounds__(kMaxWarpsPerBlock* kWarpLanes, 4)
    SweepKernel(const __grid_constant__ SweepArguments sweep) {
  extern __shared__ __align__(16) char bytes[];
  const uint32_t warp_in_block = threadIdx.x / kWarpLanes;
  const SharedMemory shared(bytes, sweep.topics, warp_in_block);
  PrepareBlock<CudaWarp>(sweep, shared, threadIdx.x, blockDim.x);
  __syncthreads();
  const uint32_t index = blockIdx.x * (blockDim.x / kWarpLanes) + warp_in_block;
  const CudaWarp warp;
  if (index < sweep.warps) SampleWarp<Draw>(warp, sweep, shared, index);
}

__global__ void PassKernel(const __grid_constant__ Pass pass) {
  const uint64_t threads = uint64_t{gridDim.x} * blockDim.x;
  for (uint64_t index = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < pass.size;
       index += threads) {
    RunPass<CudaWarp>(pass, index);
  }
}

void Check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA cannot ") + action + ": " +
                           cudaGetErrorString(status));
}

std::string VersionName(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

class CudaDevice : public Device {
 public:
  CudaDevice() {
    int driver = 0;
    Check(cudaDriverGetVersion(&driver), "ask for the driver");
    if (driver == 0) throw NoGpu("no NVIDIA driver is installed");
    if (driver / 1000 < CUDART_VERSION / 1000) {
      throw formats::JobError("the NVIDIA driver is too old: it runs CUDA " + VersionName(driver) +
                                  ", and this program was built with " +
                                  VersionName(CUDART_VERSION),
                              "update the driver, or build with an older toolkit");
    }
    int cards = 0;
    const cudaError_t status = cudaGetDeviceCount(&cards);
    if (status == cudaErrorNoDevice) throw NoGpu(cudaGetErrorString(status));
    Check(status, "count the GPUs");
    Check(cudaSetDevice(0), "use a GPU");
    Check(cudaGetDeviceProperties(&properties_, 0), "ask about the GPU");
    Check(cudaFuncSetAttribute(SweepKernel<SparseDraw>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(properties_.sharedMemPerBlockOptin)),
          "load the kernel");
  }

  std::string name() const override { return properties_.name; }
  size_t MaxSharedBytes() const override { return properties_.sharedMemPerBlockOptin; }

  size_t FreeBytes() const override {
    size_t free = 0;
    size_t total = 0;
    Check(cudaMemGetInfo(&free, &total), "measure the GPU's memory");
    return free;
  }

  // A destructor cannot throw; a failure to free is reported by the next sweep, if there is one.
  std::shared_ptr<void> Allocate(size_t bytes) override {
    void* memory = nullptr;
    if (bytes > 0) Check(cudaMalloc(&memory, bytes), "allocate memory on the GPU");
    return {memory, cudaFree};
  }

  void Zero(void* memory, size_t bytes) override {
    if (bytes > 0) Check(cudaMemset(memory, 0, bytes), "clear memory on the GPU");
  }

  void Copy(const void* from, size_t bytes, void* to) override {
    if (bytes > 0) Check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy to or from the GPU");
  }

  void Sweep(const SweepArguments& sweep, uint32_t warps_per_block) override {
    const uint32_t blocks = (sweep.warps + warps_per_block - 1) / warps_per_block;
    const size_t shared_bytes = SharedMemory::Bytes(sweep.topics, warps_per_block);
    const auto kernel = sweep.dense ? SweepKernel<DenseDraw> : SweepKernel<SparseDraw>;
    kernel<<<blocks, warps_per_block * kWarpLanes, shared_bytes>>>(sweep);
    Check(cudaGetLastError(), "start a sweep");
    Check(cudaDeviceSynchronize(), "finish a sweep");
  }

  void Run(const Pass& pass) override {
    PassKernel<<<32 * properties_.multiProcessorCount, 256>>>(pass);
    Check(cudaGetLastError(), "start counting");
    Check(cudaDeviceSynchronize(), "finish counting");
  }

 private:
  cudaDeviceProp properties_{};
};

}  // namespace

std::unique_ptr<Device> OpenCudaDevice() { return std::make_unique<CudaDevice>(); }

}  // namespace latent::lda::gibbs
