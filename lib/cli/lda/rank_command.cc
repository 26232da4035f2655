#include "lib/cli/lda/rank_command.h"

#include <chrono>
#include <thread>

#include "lib/io/temp_path.h"

namespace latent::cli {

int RunOnRanks(Command& command, int argc, const char* const* argv, parallel::Ranks& ranks,
               const std::function<void()>& prepare, const std::function<void()>& work) {
  const bool is_first = ranks.is_first();
  if (!is_first && ranks.SumOf(0) == 0) return 0;
  bool started = !is_first;
  bool finished = false;
  const int status = command.Run(argc, argv, [&] {
    try {
      if (!is_first) command.console().set_verbosity(Verbosity::kQuiet);
      prepare();
      if (is_first) started = ranks.SumOf(1) > 0;
      work();
      finished = true;
    } catch (...) {
      // If all ranks fail alike, the first ends the job before the others repeat its message.
      if (!is_first) std::this_thread::sleep_for(std::chrono::seconds(1));
      throw;
    }
  });
  if (!started) ranks.SumOf(0);
  if (started && !finished && ranks.size() > 1) {
    io::RemoveTempPaths();
    ranks.Abort(status);
  }
  return status;
}

}  // namespace latent::cli
