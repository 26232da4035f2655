#include "lib/parallel/resources.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>

namespace latent::parallel {
namespace {

namespace fs = std::filesystem;

// The number after `skip` others in the file. "max" and -1, which mean no limit, give nothing.
std::optional<double> ReadLimit(const fs::path& file, int skip = 0) {
  std::ifstream in(file);
  double value = 0;
  for (int i = 0; i <= skip; ++i) in >> value;
  return in && value > 0 ? std::optional(value) : std::nullopt;
}

// The number after `name` in a file of such pairs.
std::optional<double> ReadNamed(const fs::path& file, std::string_view name) {
  std::ifstream in(file);
  for (std::string word; in >> word;) {
    if (double value = 0; word == name && in >> value) return value;
  }
  return std::nullopt;
}

// A "Name: 123 kB" line of a file in /proc, in bytes.
std::optional<double> ReadProcSize(const char* file, std::string_view name) {
  const std::optional<double> kilobytes = ReadNamed(file, name);
  return kilobytes ? std::optional(*kilobytes * 1024) : std::nullopt;
}

void Tighten(std::optional<double>& limit, std::optional<double> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

std::optional<double> Ratio(std::optional<double> quota, std::optional<double> period) {
  return quota && period ? std::optional(*quota / *period) : std::nullopt;
}

void TightenByGroup(CgroupLimits& limits, const fs::path& group) {
  Tighten(limits.cpus, Ratio(ReadLimit(group / "cpu.max"), ReadLimit(group / "cpu.max", 1)));
  Tighten(limits.cpus,
          Ratio(ReadLimit(group / "cpu.cfs_quota_us"), ReadLimit(group / "cpu.cfs_period_us")));
  // All the processes of a group count against its limit, except for the pages that cache files.
  const auto tighten_memory = [&](const char* file, const char* anonymous, const char* shared) {
    const std::optional<double> limit = ReadLimit(group / file);
    if (!limit) return;
    const fs::path use = group / "memory.stat";
    Tighten(limits.free_bytes,
            *limit - ReadNamed(use, anonymous).value_or(0) - ReadNamed(use, shared).value_or(0));
  };
  tighten_memory("memory.max", "anon", "shmem");
  tighten_memory("memory.limit_in_bytes", "total_rss", "total_shmem");
}

std::string DescribeBytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

CgroupLimits ReadCgroupLimits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string hierarchy;
  std::string controllers;  // Empty in version 2, where all share one folder.
  std::string path;
  while (std::getline(memberships, hierarchy, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    TightenByGroup(limits, group);
    for (const fs::path& part : fs::path(path).relative_path())
      TightenByGroup(limits, group /= part);
  }
  return limits;
}

int CpusInAffinityMask() {
  cpu_set_t mask;
  return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                       : std::thread::hardware_concurrency();
}

int UsableCpus() {
  if (const char* chosen = std::getenv(kThreadsVariable)) {
    if (int threads = 0; std::istringstream(chosen) >> threads && threads > 0) return threads;
  }
  double cpus = CpusInAffinityMask();
  if (const auto quota = ReadCgroupLimits().cpus) cpus = std::min(cpus, std::ceil(*quota));
  return std::max(1, static_cast<int>(cpus));
}

int ShareOfCpus(const cpu_set_t& own, std::span<const cpu_set_t> masks) {
  constexpr double kRounding = 1e-6;
  double cpus = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    const auto may_use = [cpu](const cpu_set_t& mask) { return CPU_ISSET(cpu, &mask); };
    if (may_use(own)) cpus += 1.0 / std::ranges::count_if(masks, may_use);
  }
  if (const auto quota = ReadCgroupLimits().cpus) cpus = std::min(cpus, *quota / masks.size());
  return std::max(1, static_cast<int>(cpus + kRounding));
}

double AvailableMemory() {
  std::optional<double> available = ReadProcSize("/proc/meminfo", "MemAvailable:");
  Tighten(available, ReadCgroupLimits().free_bytes);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    Tighten(available, limit.rlim_cur - ReadProcSize("/proc/self/status", "VmSize:").value_or(0));
  }
  return std::max(0.0, available.value_or(std::numeric_limits<double>::infinity()));
}

void RequireMemory(double bytes, std::string_view purpose) {
  constexpr double kNegligible = 1 << 20;  // Asking the system takes longer than filling this much.
  if (bytes <= kNegligible) return;
  const double available = AvailableMemory();
  if (bytes <= available) return;
  throw OutOfMemory(fmt::format("{} would need {} of memory, and {} is available", purpose,
                                DescribeBytes(bytes), DescribeBytes(available)));
}

#ifdef LATENT_SANITIZED_HEAP
size_t ResidentBytes() { return 0; }
size_t PeakResidentBytes() { return 0; }
#else
size_t ResidentBytes() {
  malloc_trim(0);
  return static_cast<size_t>(ReadProcSize("/proc/self/status", "VmRSS:").value_or(0));
}

size_t PeakResidentBytes() {
  return static_cast<size_t>(ReadProcSize("/proc/self/status", "VmHWM:").value_or(0));
}
#endif

}  // namespace latent::parallel
