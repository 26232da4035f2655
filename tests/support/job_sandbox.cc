#include "tests/support/job_sandbox.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "tests/support/fasttext_sandbox.h"
#include "tests/support/sample_cache.h"

namespace latent::test {
namespace {

namespace fs = std::filesystem;

const std::string kSmallModel = " -dim 8 -minn 2 -maxn 3 -bucket 1000 -epoch 1";
const std::string kTopics = "lda-train corpus.mm --topics 6 -q -o out/model ";
const std::string kCheckpoints = " --checkpoint out/checkpoint --checkpoint-every 0";

// The six topics about halve the perplexity.
const std::string kBeatsOneTopic = R"(
    lda-train corpus.mm --topics 1 --passes 1 -o one
    lda-eval one out/model --test corpus.mm |
    awk '{ print; perplexity[NR] = $3 } END { exit !(NR == 3 && perplexity[3] < 0.75 * perplexity[2]) }')";

}  // namespace

std::vector<Job> JobsWithSeveralFiles() {
  return {
      {"FtTrainOutputRows", "ft-train -input text$n -output out/m -saveOutput" + kSmallModel},
      {"FtTrainSkipgram",
       "ft-train --model skipgram -input text$n -output out/m -ws 1" + kSmallModel},
      {"FtTrainFolds",
       "ft-train -input text$n -output out/m --folds 2 --report out/report --mistakes "
       "out/wrong.csv" +
           kSmallModel},
      {"FtPredictRejects",
       "ft-predict model.bin text$n --keep l0 -o out/in.zst --rejects out/rest.gz"},
      {"FtPredictSplit", "ft-predict model.bin text$n --split-by-label out --overwrite"},
      {"FtFilter",
       "ft-filter text$n --plain --model a=model.bin --keep a=l0 -o out/in.gz --rejects out/rest"},
      {"LdaCorpus", "lda-corpus text$n -o out/c"},
      {"LdaSelect",
       "lda-select <(head -200 text$n) --topics 2,3 --seeds 2 -q -o out/m --table out/t --plot "
       "out/p.svg"},
      {"HmmSample",
       "hmm-sample hmm.json -n 9 -l $length --seed $n -o out/seen --true-states out/true"},
      {"HmmTrain",
       "hmm-train symbols --states 3 --restarts 2 --iterations 2 --seed $n -q -o out/m "
       "--report out/log"}};
}

const std::vector<Job>& Jobs() {
  static const std::vector<Job> jobs = [] {
    std::vector<Job> all = JobsWithSeveralFiles();
    all.insert(
        all.end(),
        {{"FtTrain", "ft-train -input text1 -output out/m -loss hs" + kSmallModel},
         {"FtTrainUpdate", "ft-train -input text2 -epoch 1 --update model.bin -output out/m"},
         {"FtPredict", "ft-predict model.bin text1 text2 -k 2 --prob -o out/labels"},
         {"FtPredictNamedDrafts",
          "prlimit -n16 ft-predict model.bin text1 --split-by-label out --split-suffix .bz2 "
          "--overwrite"},
         {"FtEval", "ft-eval model.bin text2 --json -o out/report"},
         {"FtQuantize", "ft-quantize model.bin -cutoff 300 -qnorm -o out/m.ftz"},
         {"FtQuantizeRows", "ft-quantize model.bin --rows int8 -o out/m"},
         {"FtVectors", "ft-vectors model.bin text1 --sentences -o out/vectors"},
         {"LdaTrain", kTopics + "--passes 1 --chunksize 200" + kCheckpoints},
         {"LdaTrainAsync", kTopics + "--passes 3 --chunksize 50 --async", kBeatsOneTopic},
         {"LdaTrainGibbs", kTopics + "--algorithm gibbs --sweeps 3" + kCheckpoints},
         {"LdaTrainUpdate",
          "lda-train text2 --update model.lda --topics 8 --forget 0.5 --passes 1 -o out/m"},
         {"LdaTopics", "lda-topics model.lda --html --corpus text2 -o out/page"},
         {"LdaInfer", "lda-infer model.lda text2 --format mm -o out/shares.gz"},
         {"LdaEval", "lda-eval model.lda --test text2 -o out/report"},
         {"LdaCorpusStems",
          "lda-corpus text1 --language en --stem --phrases --min-npmi 0 -o out/c"},
         {"LdaSimilar", "lda-similar model.lda text2 --to 1,2,3 -o out/near"},
         {"HmmChunk", "hmm-chunk symbols -o out/chunks"},
         {"HmmViterbi", "hmm-viterbi hmm.json symbols --scores -o out/states"},
         {"HmmPosteriors", "hmm-viterbi hmm.json symbols --posterior -o out/states"}});
    return all;
  }();
  return jobs;
}

void JobSandbox::Prepare(size_t lines) const {
  Write("text1", LabelledText(lines, 6, 1));
  Write("text2", LabelledText(lines + 1, 6, 2));
  Write("length", std::to_string(4 * lines));
  fs::copy(SourcePath("docs/examples/health.json"), Path("hmm.json"));
  const std::vector<std::pair<std::string, std::string>> recipes = {
      {"model.bin", "ft-train -input <(head -400 text1) -output model -j 1 -lr 1 -dim 8 -epoch 9"},
      {"corpus.mm", "lda-corpus text1 -o corpus"},
      {"model.lda", R"(head -400 text1 | lda-corpus -o c
                       lda-train c.mm --vocab c_wordids.txt --topics 6 --passes 1 -q -o model.lda)"},
      {"symbols", R"({ hmm-sample hmm.json -l $((20 * $(<length))) | cat
                       hmm-sample hmm.json -l 5 -n $(<length) | cat; } > symbols)"}};
  for (const auto& [file, recipe] : recipes) {
    if (GetParam().command.find(file) != std::string::npos) Output(Cached(recipe));
  }
}

std::string JobSandbox::Command(std::string_view wrapper, int threads, int n) {
  return fmt::format("n={}; length=$(<length); env --default-signal LATENT_THREADS={} {} {}", n,
                     threads, wrapper, GetParam().command);
}

Snapshot JobSandbox::Result(int threads, int n) const {
  PutPrevious({});
  Output(Command("", threads, n));
  return Look();
}

Snapshot JobSandbox::Look() const {
  Snapshot files;
  for (const auto& entry : fs::directory_iterator(Path("out"))) {
    files[entry.path().filename()] = Read(entry.path().string());
  }
  return files;
}

Snapshot JobSandbox::PutPrevious(const Snapshot& names) const {
  fs::remove_all(Path("out"));
  fs::create_directory(Path("out"));
  for (const auto& file : names) Write("out/" + file.first, "previous");
  return Look();
}

}  // namespace latent::test
