// The recipes of docs/clusters.md, run as they are printed there.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/fasttext_sandbox.h"

namespace latent {
namespace {

class ClusterRecipes : public test::FastTextSandbox {
 protected:
  ClusterRecipes() {
    Train("model", "");
    Output("cp train.txt lines.txt; ft-predict model.bin lines.txt -o expected");
  }

  // Saves the block of shell code that holds `marker`.
  void Extract(std::string_view marker, std::string_view file) const {
    Output(fmt::format(R"(awk -v RS='```' '/^sh\n/ && index($0, "{}") {{ print substr($0, 4) }}' \
                            '{}' >{} && test -s {})",
                       marker, test::SourcePath("docs/clusters.md"), file, file));
  }
};

TEST_F(ClusterRecipes, GnuParallelGivesTheSingleRunOrFails) {
  if (!HasProgram("parallel")) GTEST_SKIP() << "GNU parallel is not installed";
  Extract("parallel --keep-order", "shards");
  Extract("parallel --joblog", "files");
  Output(R"(export HOME=$PWD
            bash -e shards; cmp labels.txt expected
            mkdir crawl; split -l 500 --filter 'gzip >"$FILE.txt.gz"' lines.txt 'crawl/a b'
            bash -e files; cat crawl/*.labels | cmp - expected)");

  // A failure leaves the last result alone, and a second run does only what is missing.
  Output(
      "export HOME=$PWD; mv lines.txt gone; bash -e shards 2>log && exit 1; cmp labels.txt "
      "expected");
  Output(R"(export HOME=$PWD; rm jobs.log crawl/*.labels
            mv 'crawl/a bab.txt.gz' whole; head -c 99 whole >'crawl/a bab.txt.gz'
            if bash -e files 2>log; then exit 1; fi
            mv whole 'crawl/a bab.txt.gz'; bash -e files
            cat crawl/*.labels | cmp - expected; test $(grep -c baa jobs.log) = 1)");
}

TEST_F(ClusterRecipes, TheTasksOfTheSlurmArrayMakeTheSingleRun) {
  Extract("#SBATCH", "label.sbatch");
  Output(R"(mkdir crawl; sed 's/.*/{"text": "&"}/' lines.txt | split -n r/20 - crawl/
            for task in $(seq $(sed -n 's/^#SBATCH --array=\(.*\)-/\1 /p' label.sbatch)); do
              SLURM_ARRAY_TASK_ID=$task bash label.sbatch
            done
            mkdir tasks; mv kept gone tasks
            SLURM_ARRAY_TASK_ID=0 bash <(sed 's|/16|/1|' label.sbatch)
            diff -r kept tasks/kept && diff -r gone tasks/gone && ls kept | wc -l | grep -qx 20)");
}

}  // namespace
}  // namespace latent
