// lda-train-mpi: lda-train on the ranks of an MPI job.
#include "lib/cli/command.h"
#include "lib/cli/lda/rank_command.h"
#include "lib/cli/lda/topic_training.h"
#include "lib/cli/parser.h"
#include "lib/parallel/mpi_ranks.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-train-mpi",
       .summary = "Find the topics of a corpus as lda-train does, on many machines.",
       .example = "mpirun -n 4 lda-train-mpi news.mm --vocab news_wordids.txt --topics 100 "
                  "-o news.lda\n"
                  "mpirun -n 8 --map-by node --bind-to none lda-train-mpi part-*.mm.zst "
                  "--vocab wordids.txt --algorithm gibbs --topics 1000 -o web.lda"});
  int threads = 0;
  cli::TopicTraining training(command, threads);
  // The build asks for these, perhaps where MPI cannot start.
  if (cli::AsksForDocument({argv + 1, argv + argc})) return command.Run(argc, argv, [] {});

  parallel::MpiRanks ranks;

  return cli::RunOnRanks(
      command, argc, argv, ranks, [&] { training.Prepare(ranks); },
      [&] { training.Train(ranks, command.Given("--threads") ? threads : ranks.ShareOfCpus()); });
}
