// lda-train-mpi: lda-train on the ranks of an MPI job.
#include <chrono>
#include <thread>

#include "lib/cli/command.h"
#include "lib/cli/topic_training.h"
#include "lib/parallel/mpi_ranks.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-train-mpi",
       .summary = "Finds the topics of a corpus as lda-train does, on many machines.",
       .example = "mpirun -n 4 lda-train-mpi news.mm --topics 100 -o news.lda\n"
                  "mpirun -n 8 --map-by node --bind-to none lda-train-mpi part-*.mm.zst "
                  "--algorithm gibbs --topics 1000 -o web.lda"});
  int threads = 0;
  cli::TopicTraining training(command, threads);
  parallel::MpiRanks ranks;

  // The others wait for the first to pass the command line, so that --help is printed once.
  bool started = !ranks.is_first();
  if (started && ranks.SumOf(0) == 0) return 0;
  const int status = command.Run(argc, argv, [&] {
    try {
      if (!ranks.is_first()) command.console().set_verbosity(cli::Verbosity::kQuiet);
      training.Prepare(ranks);
      if (ranks.is_first()) started = ranks.SumOf(1) > 0;
      training.Train(ranks, command.Given("--threads") ? threads : ranks.ShareOfCpus());
    } catch (...) {
      // If all have the same trouble, the first ends the job before the others can repeat it.
      if (!ranks.is_first()) std::this_thread::sleep_for(std::chrono::seconds(1));
      throw;
    }
  });
  if (!started) ranks.SumOf(0);
  if (started && status != 0) ranks.Abandon();
  return status;
}
