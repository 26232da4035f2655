// The processes that share one job. This base is a process on its own; mpi_ranks.h has the other.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace latent::parallel {

// Every rank makes the same calls in the same order, from the thread that made this.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  bool is_first() const { return rank() == 0; }

  // Replaces each value with its sum over the ranks.
  virtual void Sum(std::span<double> /*values*/) {}
  virtual void Sum(std::span<float> /*values*/) {}
  virtual void Sum(std::span<int32_t> /*values*/) {}

  double SumOf(double value) {
    Sum({&value, 1});
    return value;
  }

  // The value of each rank.
  std::vector<double> EachOf(double value) {
    std::vector<double> values(size());
    values[rank()] = value;
    Sum(values);
    return values;
  }

  // The bytes of each rank, for all ranks or only for the first. They live until the next Gather,
  // are aligned for any number, and this rank's are `mine` itself.
  enum class Audience { kAll, kFirst };
  virtual std::vector<std::string_view> Gather(std::string_view mine, Audience /*audience*/) {
    return {mine};
  }

  // The values of all ranks, end to end.
  template <class T>
  std::vector<T> Join(std::span<const T> mine, Audience audience = Audience::kAll) {
    const auto parts =
        Gather({reinterpret_cast<const char*>(mine.data()), mine.size_bytes()}, audience);
    size_t bytes = 0;
    for (const std::string_view part : parts) bytes += part.size();
    std::vector<T> all;
    all.reserve(bytes / sizeof(T));
    for (const std::string_view part : parts) {
      const std::span values(reinterpret_cast<const T*>(part.data()), part.size() / sizeof(T));
      all.insert(all.end(), values.begin(), values.end());
    }
    return all;
  }

  // Into this rank's buffers so far: what it summed and what it gathered.
  virtual uint64_t bytes_exchanged() const { return 0; }

  // For a rank that has failed: ends the whole job at once.
  virtual void Abort(int /*status*/) {}
};

inline Ranks& Alone() {
  static Ranks alone;
  return alone;
}

}  // namespace latent::parallel
