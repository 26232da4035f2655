// How much of the machine this process may use, which in a container is less than it can see.
#pragma once

#include <sched.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

namespace latent::parallel {

inline constexpr int kMaxThreads = 4096;
inline constexpr const char* kThreadsVariable = "LATENT_THREADS";

int CpusInAffinityMask();

// What that variable says, or else the CPUs in the affinity mask, or fewer if a control group sets
// a quota.
int UsableCpus();

// The CPUs for each of the processes on this machine whose affinity masks are `masks`, if each CPU
// and the control group's quota are divided evenly. `own` is the mask of this process.
int ShareOfCpus(const cpu_set_t& own, std::span<const cpu_set_t> masks);

// The bytes that fit in free memory, the control group and the address-space limit.
double AvailableMemory();

class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws that, saying what `purpose` needs, unless `bytes` are available. A double, so that
// products of untrusted sizes cannot overflow.
void RequireMemory(double bytes, std::string_view purpose);

// Of this process. They are 0 if they cannot be known, as under a sanitizer, whose own memory would
// dwarf them. The first has the heap hand back what is free, which can take long.
size_t ResidentBytes();
size_t PeakResidentBytes();

struct CgroupLimits {
  std::optional<double> cpus;
  std::optional<double> free_bytes;  // What the processes of a group leave of its memory.
};

// The tightest limits of the process's control groups and their ancestors, version 1 or 2.
// `root` is the folder that holds proc/ and sys/.
CgroupLimits ReadCgroupLimits(const std::filesystem::path& root = "/");

}  // namespace latent::parallel
