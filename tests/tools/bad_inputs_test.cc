// Every command names each bad input in one line. After an error, it leaves no output.
#include <gmock/gmock.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "tests/tools/input_commands.h"

namespace latent::test {
namespace {

enum Status { kWarning = 0, kError = 1, kMisuse = 2 };

struct BadInput {
  std::string_view name;
  Scope scope;
  std::string_view script;
  std::string_view cause;
  Status status = kError;
};

constexpr Scope kFtText{kProse | kLabelled, "^ft-|autotune"};
constexpr Scope kLdaText{kProse | kRecords, "^lda-"};
constexpr Scope kFtTraining{kLabelled, "(ft-train|supervised) -input \\$1"};
constexpr Scope kDecoding{kSymbols, "hmm-viterbi"};
constexpr Scope kFitting{kSymbols, "hmm-train"};

// clang-format off
constexpr BadInput kBadInputs[] = {
  {"an absent file",          {kAny, " \\$1"}, "run absent", "absent: cannot open"},
  {"a truncated archive",     {kAny}, "gzip | head -c -12 | saved", "truncated"},
  {"a corrupt archive",       {kAny}, "{ gzip | head -c -8; echo 1234567; } | saved", "corrupt gzip data"},
  {"an xz archive",           {kAny}, R"(printf '\xFD7zXZ\0' | saved)", "xz -dc"},
  {"a spreadsheet",           {kAny}, R"(printf 'PK\3\4' | saved)", "an Office file"},
  {"a pickle",                {kAny}, R"(printf '\x80\4pickled' | saved)", "a Python pickle"},
  {"a folder",                {kAny, "^ft-|lda-train|--tagged|hmm-sample|--(ids|vocab|stop-words|init) \\$1|^lda-[a-z]* \\$1 [^-]"},
                              "mkdir in; run in", "is a directory"},
  {"a model for text",        {kText & ~kTopicMatrix}, "saved <m.lda", "this is a topic model"},
  {"another kind of model",   {kClassifier | kChunks}, "saved <m.lda", "this is a topic model"},
  {"a classifier for topics", {kTopicModel | kTopicMatrix}, "saved <m.bin", "this is a fastText model"},
  {"text for a model",        {kModels}, "saved <prose", "in:"},
  {"half a model",            {kModels | kChunks | kTopicMatrix}, "head -c $(($(wc -c <clean) / 2)) | saved", "in:"},
  {"a model's last bytes",    {kModels | kChunks}, "head -c -3 | saved", "truncated"},
  {"an empty file",           {kModels | kLabelled | kVectors | kTopicMatrix, "^[lh]|^ft-[^ce]|dump|supervised"}, "saved </dev/null", "empty"},
  {"nothing to train on",     {kText, "(train|mpi|--states 2|--tagged|-input) \\$1"}, "saved </dev/null", "in: "},
  {"nothing to count",        {kText, "lda-corpus \\$1"}, "saved </dev/null", "no document has any words"},
  {"a full disk",             {kAny}, "divert /dev/full; invoke clean", "No space left"},
  {"an input as the output",  {kAny, " \\$1"}, "cp clean in; divert in; invoke in", "both an input and the output", kMisuse},
  {"an output in the input",  {kProse | kNames, "^(lda-corpus|hmm-)"}, "mkdir in; cp clean in; run in -o in/new", "holds the output", kMisuse},
  {"an output deep inside",   {kProse, "^lda-"}, "mkdir -p in/a/b; cp clean in; run in -o in/a/b/new", "holds the output", kMisuse},

  {"a misspelt flag",         {kAny}, "run clean --quite", "did you mean --quiet?", kMisuse},
  {"a negative rate",         kFtTraining, "run clean -lr -1", "expected a number above 0", kMisuse},
  {"zero topics",             {kMatrix, "lda-train"}, "run clean --topics 0", "--topics", kMisuse},
  {"zero states",             kFitting, "run clean --states 0", "--states", kMisuse},
  {"an unknown label",        {kProse | kRecords, "ft-predict"}, "run clean --labels eng", "no label 'eng'; the nearest is 'en'", kMisuse},
  {"an unknown metric label", {kLabelled, "ft-eval"}, "run clean --metric f1:eng --fail-under 0.5", "no label 'eng'", kMisuse},

  {"Latin-1, as bytes",       kFtText, "iconv -f utf-8 -t latin1 | saved", ":1: not valid UTF-8 (such lines, read as plain bytes: 1)", kWarning},
  {"Latin-1 documents",       kLdaText, "iconv -f utf-8 -t latin1 | saved", "in:1: not valid UTF-8; name its encoding, as in --encoding"},
  {"Latin-1 records",         {kRecords, "^ft-"}, "iconv -f utf-8 -t latin1 | saved", "in:1: not valid UTF-8; convert it"},
  {"a Latin-1 list",          {kStopWords | kDictionary | kWordList | kTagged | kHmm}, R"(sed '2s/^/\xE9/' | saved)", "in:2: not valid UTF-8; convert it"},
  {"UTF-16 without a mark",   {kProse | kStopWords | kTagged | kNames | kTokens, "^[lh]"}, "iconv -f utf-8 -t utf-16le | saved", "NUL byte"},

  {"no labels",               {kLabelled, "^ft-"}, "saved <prose", "has no labels"},
  {"no labels to tune on",    {kLabelled, "autotune"}, "saved <prose", "no line has a label"},
  {"labels in a CSV file",    kFtTraining, "sed 's/ /,/' | saved", "runs into the text", kWarning},
  {"a label and a NBSP",      kFtTraining, R"(sed '2s/ /\xC2\xA0/' | saved)", R"('__label__de\u00a0Rub' runs into the text)", kWarning},
  {"a space in a label",      kFtTraining, "sed '2s/__label__/& /' | saved", "leave no space before its name", kWarning},
  {"a label in capitals",     kFtTraining, "sed '2s/_de/_DE/' | saved", "differ only in case", kWarning},
  {"a title above examples",  kFtTraining, "sed '1i label text' | saved", "1 of 37 lines have no label", kWarning},

  {"a malformed record",      {kRecords}, "sed '3s/}$//' | saved", "in:3: not valid JSON"},
  {"the same, skipped",       {kRecords}, "sed '3,4s/}$//' | saved --on-error skip", "skipped: 2)", kWarning},
  {"a key in capitals",       {kRecords}, "sed '3s/text/Text/' | saved", "in:3: the record has no field 'text'"},
  {"a JSON array",            {kRecords}, "paste -s -d , | sed 's/.*/[&]/' | saved", "jq -c '.[]'"},
  {"pretty-printed JSON",     {kRecords}, R"(sed 's/^{/{\n /' | saved)", "spans several lines; put each on one with jq -c ."},
  {"Python's dictionaries",   {kRecords}, R"(tr '"' "'" | saved)", "use json.dumps"},
  {"JSON, read as text",      {kProse, "predict|cbow"}, "saved <records", "looks like JSON Lines", kWarning},
  {"JSON for documents",      {kProse, "^lda-"}, "saved <records", "--field"},
  {"JSON for examples",       {kLabelled, "^ft-(train|eval)"}, "saved <records", "--field"},
  {"JSON for symbols",        {kSymbols | kTokens}, "saved <records", "looks like JSON"},
  {"JSON for stop words",     {kStopWords}, R"(echo '["cr\u00e8me"]' | saved)", "jq -r"},

  {"a formula that failed",   {kThresholds}, "sed '1s/ .*/,#VALUE!/' | saved", "in:1: expected a label and a number"},
  {"a percentage",            {kThresholds}, "sed 's/0.75/75%/' | saved", "in:2: expected a label and a number from 0 to 1"},
  {"a misspelt label",        {kThresholds}, "sed 's/de/DE/' | saved", "in:2: the model has no label 'DE'; the nearest is 'de'"},
  {"a label twice",           {kThresholds}, "sed 's/fr/__label__de/' | saved", "in:3: '__label__de' is listed twice"},
  {"GloVe's vectors",         {kVectors}, "sed 1d | saved", "must open with their count and dimension"},
  {"too few vectors",         {kVectors}, "sed '$d' | saved", "declares 3 vectors but holds 2"},
  {"another dimension",       {kVectors}, "sed '1s/4/5/' | saved", "train with -dim 5"},
  {"decimal commas",          {kVectors}, "tr . , | saved", "in:2: '0,5' is not a finite number"},

  {"fewer entries",           {kMatrix | kTopicMatrix}, "sed '$d' | saved", "in: truncated: only"},
  {"more entries",            {kMatrix | kTopicMatrix}, "sed '$p' | saved", "in: more entries than"},
  {"index 0",                 {kMatrix}, "sed '3s/^1/0/' | saved", "in:3: row 0: Matrix Market indices are 1-based"},
  {"an index out of range",   {kMatrix}, "sed '3s/ 8 / 51 /' | saved", "in:3: column 51 is out of range"},
  {"a negative weight",       {kMatrix | kTopicMatrix}, "sed '5s/[^ ]*$/-1/' | saved", "in:5: the weight '-1' is negative"},
  {"a weight of NaN",         {kMatrix | kTopicMatrix}, "sed '5s/[^ ]*$/NaN/' | saved", "in:5: the weight 'NaN' is not a number"},
  {"a weight of 0,5",         {kMatrix | kTopicMatrix}, "sed '5s/[^ ]*$/0,5/' | saved", "write decimals with a point"},
  {"a title above a matrix",  {kMatrix | kTopicMatrix}, "sed '1i Counts' | saved", "in:1: not a Matrix Market file"},
  {"terms as rows",           {kMatrix}, "awk 'NR > 1 { $0 = $2 FS $1 FS $3 } 1' | saved", "add --transpose"},
  {"needless transposing",    {kMatrix}, "run clean --transpose", "leave out --transpose"},

  {"half a dictionary",       {kDictionary | kWordList}, "sed 20q | saved", "dictionary of another corpus"},
  {"a matrix for words",      {kDictionary}, "saved <matrix", "not a dictionary"},
  {"ids from 1",              {kDictionary}, R"(awk -v OFS='\t' 'NR > 1 { $1++ } 1' | saved)", "must count from 0"},
  {"words before ids",        {kDictionary}, R"(awk -v OFS='\t' 'NR > 1 { print $2, $1 }' | saved)", "in:1: expected a dictionary's"},
  {"a header above a list",   {kWordList}, "sed '1i Word' | saved", "if 'Word' is a header, remove it"},
  {"a list with counts",      {kWordList}, "sed 's/$/ 12/' | saved", "in:1: expected a dictionary's"},
  {"a header above ids",      {kDocumentIds}, "sed '1i id' | saved", "61 ids, but matrix has 60 documents"},

  {"an unknown symbol",       kDecoding, "sed '2s/ / -1 /' | saved", "in:2: position 2: unknown symbol '-1'"},
  {"an unknown base",         {kFasta, "hmm-viterbi"}, "sed 's/NAG/NAR/' | saved", "sequence 'two', position 3: unknown symbol 'R'"},
  {"an empty cell",           {kSymbols}, "sed '2s/ /;;/' | saved", "in:2: position 2: a symbol is missing"},
  {"a header above symbols",  kDecoding, "sed '1i day1,day2' | saved", "in:1: position 1: unknown symbol 'day1'"},
  {"a header above names",    {kNames, "hmm-train"}, "sed '1i day1,day2' | saved", "if it is a header, remove it", kWarning},
  {"1.0 beside 1",            {kNumbers, "hmm-train"}, "sed 's/0/7/g; 2s/[0-9]/&.0/g' | saved", "look alike", kWarning},
  {"a word among numbers",    {kNumbers, "hmm-train"}, "sed '2s/ / NaN /' | saved", "'NaN' counts as a symbol", kWarning},
  {"measurements",            {kNumbers, "hmm-train"}, "sed '$r'<(seq -s ' ' -f %g.5 60) | saved", "'1.5' count as unrelated symbols", kWarning},
  {"Python's lists",          kFitting, "sed 's/ /, /g; s/.*/[&]/' | saved", "brackets", kWarning},
  {"a name in capitals",      {kNames, "hmm-train"}, "sed '2s/cold/Cold/' | saved", "differ only in case", kWarning},
  {"numbered bases",          {kFasta, "hmm-train"}, "sed '2s/^G/G 1 /' | saved", "remove any numbering", kWarning},
  {"a title above FASTA",     {kFasta}, "sed '1i My genes' | saved", "remove the title"},
  {"FASTQ",                   {kFasta}, R"(sed '1s/>/@/; 2s/.*/&\n+\n&/; 2q' | saved)", "this is FASTQ"},

  {"a title above tags",      {kTagged}, "sed '1i My corpus' | saved", "in:2: has a tab, but the first line has none"},
  {"a tag in lower case",     {kTagged}, "sed 2s/VERB/Verb/ | saved", "'Verb' and 'VERB' differ only in case", kWarning},
  {"a tag with a full stop",  {kTagged}, "sed 2s/VERB/VERB./ | saved", "'VERB.' and 'VERB' look alike", kWarning},
  {"tags before words",       {kTagged}, "awk '{ print $2, $1 }' | saved", "the first column must be the word", kWarning},
  {"CoNLL-U for tokens",      {kTokens}, "sed '1i # sent_id = 1' | saved", "this is CoNLL-U; take its words"},

  {"a negative probability",  {kHmm}, "sed 's/0.7, 0.3/1.3, -0.3/' | saved", "'transition' holds -0.3"},
  {"a row far from 1",        {kHmm}, "sed 's/0.7, 0.3/0.7, 0.7/' | saved", "row of state 'healthy' sums to 1.4"},
  {"hmmlearn's names",        {kHmm}, "sed 's/start/startprob_/' | saved", "unknown key 'startprob_'"},
  {"a pasted indent",         {kHmm}, R"(sed '4s/^ /\xC2\xA0/' | saved)", R"(near '\u00a0)"},
  {"an impossible sequence",  {kHmm, "names"}, "sed 's/0.4, 0.1/0.5, 0/; s/0.3, 0.6/0.9, 0/' | saved", "names:1: position"},
};
// clang-format on

class BadInputs : public InputSandbox, public testing::WithParamInterface<Command> {
 protected:
  void SetUp() override {
    if (!CanRun(GetParam())) GTEST_SKIP() << "needs Open MPI";
  }
};

INSTANTIATE_TEST_SUITE_P(Quick, BadInputs, testing::ValuesIn(CommandsThatAreSlow(false)), NameOf);
INSTANTIATE_TEST_SUITE_P(Slow, BadInputs, testing::ValuesIn(CommandsThatAreSlow(true)), NameOf);

TEST_P(BadInputs, AreNamed) {
  const Command& command = GetParam();
  for (const auto& [name, scope, script, cause, status] : kBadInputs) {
    if (!scope.Holds(command)) continue;
    EXPECT_TRUE(Fails(Script(command, script), cause, status)) << name;
  }

  // As after head has left.
  const Outcome closed =
      Shell(Script(command, "exec > >(:); wait $!; divert /dev/stdout; invoke clean"));
  EXPECT_TRUE(closed.status == 141 && closed.err.empty()) << "a closed pipe: " << closed;
}

TEST(InputTables, HaveNoIdleBadInput) {
  const std::vector<Command> commands = AllCommands();
  for (const BadInput& bad : kBadInputs) {
    const auto applies = [&](const Command& command) { return bad.scope.Holds(command); };
    EXPECT_TRUE(std::ranges::any_of(commands, applies)) << bad.name;
  }
}

}  // namespace
}  // namespace latent::test
