#include "lib/parallel/mpi_ranks.h"

#include <mpi.h>

#include <algorithm>

#include "lib/parallel/resources.h"

// No status is checked here, since the default handler, MPI_ERRORS_ARE_FATAL, never returns one.
namespace latent::parallel {
namespace {

// MPI counts with an int, and a sum needs scratch space the size of its message.
constexpr size_t kMaxMessageBytes = size_t{1} << 24;

template <class T, class Send>
void InMessages(std::span<T> values, const Send& send) {
  for (size_t start = 0; start < values.size(); start += kMaxMessageBytes) {
    send(&values[start], static_cast<int>(std::min(kMaxMessageBytes, values.size() - start)));
  }
}

template <class T>
size_t SumAll(std::span<T> values, MPI_Datatype type) {
  InMessages(values, [&](T* part, int size) {
    MPI_Allreduce(MPI_IN_PLACE, part, size, type, MPI_SUM, MPI_COMM_WORLD);
  });
  return values.size_bytes();
}

}  // namespace

MpiRanks::MpiRanks() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  allows_threads_ = provided >= MPI_THREAD_FUNNELED;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int neighbours = 0;
  MPI_Comm_size(machine, &neighbours);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> masks(neighbours);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, machine);
  cpus_ = parallel::ShareOfCpus(own, masks);
  MPI_Comm_free(&machine);
  gathered_.resize(size_);
}

MpiRanks::~MpiRanks() { MPI_Finalize(); }

// Merely exiting would leave the others waiting under launchers such as srun.
void MpiRanks::Abort(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

int MpiRanks::ShareOfCpus() const { return allows_threads_ ? std::min(cpus_, UsableCpus()) : 1; }

void MpiRanks::Sum(std::span<double> values) { bytes_exchanged_ += SumAll(values, MPI_DOUBLE); }
void MpiRanks::Sum(std::span<float> values) { bytes_exchanged_ += SumAll(values, MPI_FLOAT); }
void MpiRanks::Sum(std::span<int32_t> values) { bytes_exchanged_ += SumAll(values, MPI_INT32_T); }

std::vector<std::string_view> MpiRanks::Gather(std::string_view mine, Audience audience) {
  const std::vector<double> sizes = EachOf(static_cast<double>(mine.size()));
  const auto hears = [&](int rank) { return audience == Audience::kAll || rank == 0; };
  std::vector<std::string_view> all(size_);
  all[rank_] = mine;
  std::vector<MPI_Request> requests;
  for (int step = 1; step < size_; ++step) {
    const int other = (rank_ + step) % size_;
    if (hears(rank_)) {
      std::vector<char>& bytes = gathered_[other];
      const auto size = static_cast<size_t>(sizes[other]);
      if (bytes.size() < size) bytes.resize(size);
      all[other] = {bytes.data(), size};
      bytes_exchanged_ += size;
      InMessages(std::span(bytes).first(size), [&](char* part, int count) {
        MPI_Irecv(part, count, MPI_BYTE, other, 0, MPI_COMM_WORLD, &requests.emplace_back());
      });
    }
    if (!hears(other)) continue;
    InMessages(std::span(mine), [&](const char* part, int count) {
      MPI_Isend(part, count, MPI_BYTE, other, 0, MPI_COMM_WORLD, &requests.emplace_back());
    });
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  if (!hears(rank_)) all.clear();
  return all;
}

}  // namespace latent::parallel
