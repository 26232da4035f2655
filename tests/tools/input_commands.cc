#include "tests/tools/input_commands.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "tests/support/sample_cache.h"

namespace latent::test {
namespace {

// clang-format off
constexpr Command kCommands[] = {
  {kClassifier,        "ft-predict $1 prose --prob -o out"},
  {kCompactClassifier, "ft-predict $1 prose --prob -o out"},
  {kProse,             "ft-predict m.bin $1 --prob -o out"},
  {kRecords,           "ft-predict m.bin $1 --field text --id-field id -o out.tsv"},
  {kThresholds,        "ft-predict m.bin prose --thresholds $1 -o out"},
  {kClassifier,        "ft-filter records --model a=$1 -o out"},
  {kRecords,           "ft-filter $1 --model a=m.bin --min a:de=0.1 -o out", "grep -aoE '0[.][0-9]+'"},
  {kThresholds,        "ft-filter records --model a=m.bin --thresholds a=$1 -o out"},
  {kThresholds,        "ft-eval m.bin labelled --thresholds $1 -o out"},
  {kClassifier,        "ft-eval $1 labelled -o out"},
  {kLabelled,          "ft-eval m.bin $1 -k -1 --threshold 0.6 -o out"},
  {kRecords,           "ft-eval m.bin $1 --field text --label-field lang -k -1 --threshold 0.6 -o out"},
  {kLabelled,          "ft-train -input $1 -dim 2 -thread 1 -output out"},
  {kRecords,           "ft-train -input $1 --field text --label-field lang -dim 2 -thread 1 -output out"},
  {kProse,             "ft-train --model cbow -input $1 -minCount 1 -loss hs -dim 2 -maxn 0 -thread 1 -output out"},
  {kVectors,           "ft-train -input labelled -pretrainedVectors $1 -dim 4 -thread 1 -output out"},
  {kLabelled,          "noting 'trials: .*' ft-train -input labelled -autotune-validation $1 -autotune-duration 2 "
                       "-epoch 2 -lr 1 -dim 2 -wordNgrams 1 -minn 0 -maxn 0 -bucket 0 -thread 1 -output out"},
  {kProse,             "ft-train --class new=$1 --update m.bin --lowercase -thread 1 -output out"},
  {kClassifier,        "ft-train -input labelled --update $1 -epoch 1 -thread 1 -output out"},
  {kClassifier,        "ft-quantize $1 --rows int8 -o out"},
  {kLabelled,          "ft-quantize m.bin -cutoff 256 -retrain -input $1 -dsub 4 -thread 1 -o out"},
  {kRecords,           "ft-quantize m.bin -cutoff 256 -retrain -input $1 --field text --label-field lang -dsub 4 -thread 1 -o out"},
  {kClassifier,        "ft-vectors $1 --vocabulary -o out"},
  {kProse,             "ft-vectors m.bin $1 --sentences -o out"},
  {kRecords,           "ft-vectors m.bin $1 --sentences --field text --id-field id -o out"},
  {kClassifier,        "ft-compat dump $1 dict"},
  {kProse,             "ft-compat predict-prob m.bin $1"},
  {kProse,             "ft-compat print-word-vectors m.bin <${1/#-//dev/stdin}"},
  {kLabelled,          "ft-compat test-label m.bin $1 -1 0.6"},
  {kLabelled,          "ft-compat supervised -input $1 -dim 2 -thread 1 -output out"},

  {kProse,             "lda-corpus $1 -o out"},
  {kRecords,           "lda-corpus $1 --field text --id-field id -o out"},
  {kStopWords,         "lda-corpus prose --stop-words $1 -o out"},
  {kMatrix,            "lda-train $1 --vocab dictionary --topics 3 -j 1 -o out"},
  {kDictionary,        "lda-train matrix --vocab $1 --topics 3 -j 1 -o out"},
  {kWordList,          "lda-train matrix --vocab $1 --topics 3 -j 1 -o out"},
  {kTopicModel,        "lda-train prose --update $1 -j 1 -o out"},
  {kProse,             "lda-train $1 --update m.lda -j 1 -o out"},
  {kRecords,           "lda-train $1 --field text --update m.lda -j 1 -o out"},
  {kMatrix,            "lda-train-mpi $1 --vocab dictionary --topics 3 -j 1 -o out"},
  {kDictionary,        "lda-train-mpi matrix --vocab $1 --topics 3 -j 1 -o out"},
  {kTopicModel,        "lda-train-mpi prose --update $1 -j 1 -o out"},
  {kTopicModel,        "lda-infer $1 prose -o out"},
  {kProse,             "lda-infer m.lda $1 -o out"},
  {kRecords,           "lda-infer m.lda $1 --field text --id-field id -o out"},
  {kMatrix,            "lda-infer m.lda $1 --vocab dictionary -o out"},
  {kDictionary,        "lda-infer m.lda matrix --vocab $1 -o out"},
  {kDocumentIds,       "lda-infer m.lda matrix --ids $1 -o out"},
  {kTopicModel,        "lda-eval $1 --test matrix -o out", "cut -f 2-"},
  {kTopicMatrix,       "lda-eval $1 --test matrix -o out", "cut -f 2-"},
  {kProse,             "lda-eval m.lda --test $1 -o out"},
  {kRecords,           "lda-eval m.lda --test $1 --field text -o out"},
  {kMatrix,            "lda-eval m.lda --test $1 --vocab dictionary -o out"},
  {kDictionary,        "lda-eval m.lda --test matrix --vocab $1 -o out"},
  {kTopicModel,        "lda-topics $1 --json -o out"},
  {kProse,             "lda-topics m.lda --json --corpus $1 -o out"},
  {kRecords,           "lda-topics m.lda --json --corpus $1 --field text --id-field id --top-documents 99 -o out"},
  {kMatrix,            "lda-topics m.lda --json --corpus $1 --vocab dictionary -o out"},
  {kDocumentIds,       "lda-topics m.lda --json --corpus matrix --ids $1 -o out"},
  {kProse,             "lda-train $1 --topics 3 -j 1 -o out"},
  {kTopicModel,        "lda-train prose --init $1 -j 1 -o out"},
  {kTopicModel,        "lda-diff $1 m.lda -o out"},
  {kTopicModel,        "latent-info $1 -o out", "tail -n +2"},
  {kTopicModel,        "lda-name $1 0=first -o out"},
  {kProse,             "lda-similar m.lda $1 --top 2 -o out", "cut -f 1-3"},
  {kProse,             "lda-select $1 --topics 2 --seeds 1 --phrases -j 1 -o out --table out.tsv"},

  {kHmm,               "hmm-viterbi $1 names --scores -o out"},
  {kNames,             "hmm-viterbi hmm $1 --scores -o out"},
  {kNumbers,           "hmm-viterbi numbered.json $1 --scores -o out"},
  {kFasta,             "hmm-viterbi dna.json $1 --names --scores -o out"},
  {kTokens,            "hmm-viterbi tagger.json $1 --tokens --format tsv -o out"},
  {kSymbolRecords,     "hmm-viterbi hmm $1 --field text --id-field id --names --scores -o out"},
  {kChunks,            "hmm-viterbi hmm $1 --scores -o out"},
  {kHmm,               "hmm-train --init $1 names --tolerance 9 -o out"},
  {kNames,             "hmm-train --states 2 $1 --restarts 2 --tolerance 9 -o out"},
  {kNumbers,           "hmm-train --states 2 $1 --restarts 2 --tolerance 9 -o out"},
  {kFasta,             "hmm-train --states 2 $1 --restarts 2 --tolerance 9 -o out"},
  {kSymbolRecords,     "hmm-train --states 2 $1 --field text --restarts 2 --tolerance 9 -o out"},
  {kChunks,            "hmm-train --states 2 $1 --restarts 2 --tolerance 9 -o out"},
  {kTagged,            "hmm-train --tagged $1 -o out"},
  {kNames,             "hmm-chunk $1 -o out", "hmm-chunk --unchunk"},
  {kFasta,             "hmm-chunk $1 -o out", "hmm-chunk --unchunk --names"},
  {kTokens,            "hmm-chunk $1 --tokens -o out", "hmm-chunk --unchunk"},
  {kSymbolRecords,     "hmm-chunk $1 --field text --id-field id -o out", "hmm-chunk --unchunk --names"},
  {kChunks,            "hmm-chunk --unchunk $1 -o out"},
  {kHmm,               "hmm-sample $1 -o out"},
  {kHmm,               "hmm-show $1 -o out"},
  {kChunks,            "hmm-show hmm $1 --json -o out"},
  {kTagged,            "hmm-eval tagger.json $1 -o out"},
};

const std::map<unsigned, std::string_view> kSampleOf = {
  {kProse, "prose"}, {kLabelled, "labelled"}, {kJson, "records"}, {kTable, "table"}, {kThresholds, "thresholds"},
  {kVectors, "vectors"}, {kClassifier, "m.bin"}, {kCompactClassifier, "m.int8"},
  {kStopWords, "stop-words"}, {kMatrix, "matrix"}, {kDictionary, "dictionary"}, {kWordList, "word-list"},
  {kDocumentIds, "document-ids"}, {kTopicMatrix, "m.mtx"}, {kTopicModel, "m.lda"},
  {kNames, "names"}, {kNumbers, "numbers"}, {kFasta, "fasta"}, {kTagged, "tagged"}, {kTokens, "tagged"},
  {kSymbolJson, "symbol-records"}, {kSymbolTable, "symbol-table"}, {kHmm, "hmm"}, {kChunks, "chunks"},
};
// clang-format on

constexpr std::string_view kMakeSamples = R"sh(
  as_json() { sed -E 's/__label__(..) (.*)/{"id": 624430012345678901, "lang": "\1", "text": "\2"}/'; }
  as_table() { sed -E 's/__label__(..) (.*)/624430012345678901,\1,"\2"/; 1i id,lang,text'; }

  { echo 'Café butter, flour and a crème in the oven.'; cat examples/hobbies.txt; } >prose
  awk '{ print "__label__" (NR % 3 ? NR % 3 == 1 ? "en" : "de" : "fr"), $0 }' prose >labelled
  as_json <labelled >records
  as_table <labelled >table
  printf '%s\n' 'en 0.125' 'de 0.75' 'fr 0.25' >thresholds
  printf '%s\n' '3 4' 'the 1 -2 0.5 1' 'crème 0 0 7 1.5' 'oven 0.1 0.2 0.3 0.4' >vectors
  ft-train -input labelled -output m -dim 4 -maxn 2 -bucket 200 -epoch 20 -lr 1 -thread 1
  ft-quantize m.bin --rows int8 -o m.int8

  printf '%s\n' butter crème flour the >stop-words
  sed '/^% /d' examples/hobbies.mm >matrix
  sed 's/bloom/blüte/' examples/hobbies_wordids.txt >dictionary
  tail -n +2 dictionary | cut -f 2 >word-list
  seq -f 'post-%g' 60 >document-ids
  lda-train matrix --vocab dictionary --topics 3 -j 1 -o m.lda
  lda-topics m.lda --matrix -o m.mtx

  cp examples/health.json hmm
  sed '/"states"\|"symbols"/d' hmm >numbered.json
  sed 's/"normal", "cold", "dizzy"/"A", "C", "G", "T"/; s/0.5, 0.4,/0.5, 0.2, 0.2,/; s/0.1, 0.3,/0.1, 0.1, 0.2,/' hmm >dna.json
  hmm-sample hmm --count 6 --length 30 -o names
  sed 's/^/__label__en /' names | as_json >symbol-records
  sed 's/^/__label__en /' names | as_table >symbol-table
  hmm-sample numbered.json --count 6 --length 30 -o numbers
  printf '%s\n' '>one' GGCACTGAANNACGTTGCAATGCA '>empty' '>two' NAGGCT >fasta
  hmm-chunk names -o chunks
  sed '$d' examples/tagged.tsv >tagged
  hmm-train --tagged tagged -o tagger.json)sh";

constexpr std::string_view kFunctions = R"sh(
  # invoke FILE [FLAG...] gives the command that input. run also prints all that it has written.
  run() {
    invoke "$@" || return
    if compgen -G 'out*' >/dev/null; then cat out* | view && rm out*; fi
  }
  # saved [FLAG...] runs it on a file of what comes in, which must not be the clean one.
  saved() {
    cat >in
    if cmp -s in clean; then echo 'the case has changed nothing' >&2; return 99; fi
    run in "$@"
  }
  # output_to FILE gives the command that output in place of its own.
  output_to() { eval "$(declare -f invoke | sed "s|-o out[.a-z]*|-o $1|")"; }
  # divert FILE makes the command's first output lead to that file.
  divert() {
    invoke clean >/dev/null
    local outputs=(out*)
    if [ -e $outputs ]; then rm out* && ln -s $1 $outputs; else exec >>$1; fi
    trap 'rm -f in $diverted' EXIT
    diverted=$outputs
  }
  # noting PATTERN COMMAND... prints a note of the command as if it were a result.
  noting() {
    local log status
    { log=$("${@:2}" -v 2>&1 >&3); status=$?; } 3>&1
    case $status in
      0) grep -o $1 <<<$log ;;
      1 | 2) tail -n 1 <<<$log >&2 ;;
    esac
    grep warning <<<$log >&2
    return $status
  }
  trap 'rm -rf in' EXIT
  IFS=
  # Open MPI leaks, is not built for the sanitizers, and needs no network for one rank.
  lda-train-mpi() {
    ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=report_bugs=0 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self \
      OMPI_MCA_ess_singleton_isolated=1 command lda-train-mpi "$@"
  })sh";

bool UsesMpi(const Command& command) { return command.line.starts_with("lda-train-mpi"); }

}  // namespace

bool Command::is_slow() const { return UsesMpi(*this) || line.find("-autotune") != line.npos; }

std::ostream& operator<<(std::ostream& stream, const Command& command) {
  return stream << command.line << " on " << kSampleOf.at(command.kind);
}

std::vector<Command> AllCommands() {
  std::vector<Command> commands;
  for (const Command& command : kCommands) {
    for (const auto& [kind, sample] : kSampleOf) {
      if ((command.kind & kind) != 0) commands.push_back({kind, command.line, command.view});
    }
  }
  return commands;
}

std::vector<Command> CommandsThatAreSlow(bool slow) {
  std::vector<Command> commands = AllCommands();
  std::erase_if(commands, [&](const Command& command) { return command.is_slow() != slow; });
  return commands;
}

std::string NameOf(const testing::TestParamInfo<Command>& info) {
  const std::string_view line = info.param.line;
  std::string name = fmt::format("{}_{}_{}", line.substr(0, line.find(' ')),
                                 kSampleOf.at(info.param.kind), info.index);
  std::ranges::replace_if(
      name, [](char c) { return c == '-' || c == '.'; }, '_');
  return name;
}

bool Scope::Holds(const Command& command) const {
  const auto finds = [&](const char* regex) {
    return testing::Value(std::string(command.line), testing::ContainsRegex(regex));
  };
  return (kinds & command.kind) != 0 && finds(pattern) && !finds(except);
}

InputSandbox::InputSandbox() {
  std::filesystem::create_directory_symlink(SourcePath("docs/examples"), Path("examples"));
  Output(Cached(kMakeSamples));
  Write("functions", kFunctions);
  Write("clean", "");
}

bool InputSandbox::CanRun(const Command& command) const {
  return !UsesMpi(command) || std::filesystem::exists(BuildPath("bin/lda-train-mpi"));
}

std::string InputSandbox::Script(const Command& command, std::string_view body) {
  return fmt::format(R"(source functions; invoke() {{ {} "${{@:2}}"; }}; view() {{ {}; }}
                        ln -f {} clean; exec <clean
                        {})",
                     command.line, command.view, kSampleOf.at(command.kind), body);
}

}  // namespace latent::test
