// The ranks of MPI_COMM_WORLD. Only lda-train-mpi links this, so that nothing else needs MPI.
#pragma once

#include <cstddef>
#include <vector>

#include "lib/parallel/ranks.h"

namespace latent::parallel {

// Make one. A failure of MPI itself ends the job, with MPI's own message.
class MpiRanks final : public Ranks {
 public:
  MpiRanks();
  ~MpiRanks() override;
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  void Sum(std::span<double> values) override;
  void Sum(std::span<float> values) override;
  void Sum(std::span<int32_t> values) override;
  std::vector<std::string_view> Gather(std::string_view mine, Audience audience) override;
  uint64_t bytes_exchanged() const override { return bytes_exchanged_; }
  void Abort(int status) override;

  // The usable CPUs, or fewer if the ranks on this machine would together have more than it has.
  // One if this MPI allows no threads.
  int ShareOfCpus() const;

 private:
  int rank_ = 0;
  int size_ = 1;
  int cpus_ = 1;
  bool allows_threads_ = false;
  uint64_t bytes_exchanged_ = 0;
  std::vector<std::vector<char>> gathered_;
};

}  // namespace latent::parallel
