// lda-train-mpi: lda-train on the ranks of an MPI job.
#include <chrono>
#include <thread>
#include "lib/cli/command.h"
#include "lib/cli/lda/topic_training.h"
#include "lib/cli/parser.h"
#include "lib/io/temp_path.h"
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
  cli::TopicTraining training(command);
  // The build asks for these, perhaps where MPI cannot start.
  if (cli::AsksForDocument({argv + 1, argv + argc})) return command.Run(argc, argv, [] {});

  // The first rank alone prints help and finds bad usage, and only then do the others start.
  parallel::MpiRanks ranks;
  const bool is_first = ranks.is_first();
  if (!is_first && ranks.SumOf(0) == 0) return 0;
  bool started = !is_first;
  if (!is_first) command.report().Withdraw();
  const int status = command.Run(argc, argv, [&] {
    try {
      if (!is_first) command.console().set_verbosity(cli::Verbosity::kQuiet);
      training.Prepare(ranks);
      if (is_first) started = ranks.SumOf(1) > 0;
      if (!command.Given("--threads")) command.context().threads = ranks.ShareOfCpus();
      training.Train(ranks);
    } catch (...) {
      // If all ranks fail alike, the first ends the job before the others repeat its message.
      if (!is_first) std::this_thread::sleep_for(std::chrono::seconds(1));
      throw;
    }
  });
  if (!started) ranks.SumOf(0);
  if (started && status != 0 && ranks.size() > 1) {
    io::RemoveTempPaths();
    ranks.Abort(status);
  }
  return status;
}
