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

// ft-compat refuses no text that fastText reads.
constexpr const char* kCompatText = "^ft-compat [^d]";
constexpr Scope kChecked{kAny, "", kCompatText};
constexpr Scope kFtExamples{kLabelled, "", "^ft-compat"};
constexpr Scope kFtTraining{kLabelled, "(ft-train|supervised) -input \\$1"};
constexpr Scope kDecoding{kSymbols, "hmm-viterbi"};
constexpr Scope kFitting{kSymbols, "hmm-train"};

// clang-format off
constexpr BadInput kBadInputs[] = {
  {"an absent file",          {kAny, " \\$1"}, "run absent", "absent: cannot open"},
  {"a truncated archive",     {kAny}, "gzip | head -c -12 | saved", "truncated"},
  {"a corrupt archive",       {kAny}, "{ gzip | head -c -8; echo 1234567; } | saved", "corrupt gzip data"},
  {"an xz archive",           kChecked, R"(printf '\xFD7zXZ\0' | saved)", "xz -dc"},
  {"a spreadsheet",           kChecked, R"(printf 'PK\3\4' | saved)", "an Office file"},
  {"a pickle",                kChecked, R"(printf '\x80\4pickled' | saved)", "a Python pickle"},
  {"a folder",                {kAny & ~(kProse | kLabelled | kRecords), "^ft-|lda-train|--tagged|hmm-(sample|eval|show \\$1)|--(ids|vocab|stop-words|init) \\$1|^lda-[a-z]* \\$1 [^-]"},
                              "mkdir in; run in", "is a directory"},
  {"a folder for a stream",   {kProse, "<"}, "mkdir in; run in", "stdin: is a directory"},
  {"an empty folder",         {kProse | kLabelled | kRecords | kSymbols | kSymbolRecords, " \\$1"}, "mkdir in; run in", " no files"},
  {"a model for text",        {kText & ~kTopicMatrix, "", kCompatText}, "saved <m.lda", "this is a topic model"},
  {"another kind of model",   {kClassifier | kChunks}, "saved <m.lda", "this is a topic model"},
  {"a classifier for topics", {kTopicModel | kTopicMatrix, "", "^latent"}, "saved <m.bin", "this is a fastText model"},
  {"text for a classifier",   {kClassifier | kCompactClassifier}, "saved <prose", "in: not a fastText model"},
  {"text for topics",         {kTopicModel, "", "^lda-eval|^lda-diff|^latent"}, "saved <prose", "in: not a topic model"},
  {"text for topics to rate", {kTopicModel, "^lda-eval|^lda-diff"}, "saved <prose", "in:1: not a Matrix Market file"},
  {"text for an HMM",         {kHmm}, "saved <prose", "in: not a JSON model"},
  {"half a model",            {kModels | kChunks | kTopicMatrix}, "head -c $(($(wc -c <clean) / 2)) | saved", "in: truncated"},
  {"a model's last bytes",    {kModels | kChunks}, "head -c -3 | saved", "truncated"},
  {"an empty file",           {kModels | kLabelled | kVectors | kTopicMatrix, "^[lh]|^ft-[^ce]|dump|supervised"}, "saved </dev/null", "empty"},
  {"nothing to learn from",   {kProse | kRecords, "^ft-train"}, "saved </dev/null", "in: is empty"},
  {"no matrix to train on",   {kMatrix, "^lda-train"}, "saved </dev/null", "in: empty, not a Matrix Market file"},
  {"no symbols to train on",  {kText, "--states"}, "saved </dev/null", "in: there are no symbols to train on"},
  {"no tags to train on",     {kTagged}, "saved </dev/null", "in: holds no tagged words"},
  {"nothing to count",        {kProse | kRecords, "^lda-(corpus|train)"}, "saved </dev/null", "no document has any words"},
  {"a full disk",             {kAny}, "divert /dev/full; invoke clean", "No space left"},
  {"an input as the output",  {kAny, " \\$1", "^lda-train.*--(update|init) \\$1"}, "cp clean in; divert in; invoke in", "both an input and the output", kMisuse},
  {"an output in the input",  {kProse | kNames, "^(lda-corpus|hmm-)"}, "mkdir in; cp clean in; output_to in/new; run in", "holds the output", kMisuse},
  {"an output deep inside",   {kProse, "^lda-"}, "mkdir -p in/a/b; cp clean in; output_to in/a/b/new; run in", "holds the output", kMisuse},

  {"a misspelt flag",         {kAny}, "run clean --quite", "did you mean --quiet?", kMisuse},
  {"a negative rate",         kFtTraining, "run clean -lr -1", "expected a number above 0", kMisuse},
  {"zero topics",             {kMatrix, "lda-train"}, "run clean --topics 0", "--topics", kMisuse},
  {"zero states",             kFitting, "run clean --states 0", "--states", kMisuse},
  {"an unknown label",        {kProse | kRecords, "ft-predict"}, "run clean --labels eng", "no label 'eng'; the nearest is 'en'", kMisuse},
  {"an unknown metric label", {kLabelled, "ft-eval"}, "run clean --metric f1:eng --fail-under 0.5", "no label 'eng'", kMisuse},

  {"Latin-1 text",            {kProse | kLabelled | kJson, "", kCompatText}, "iconv -f utf-8 -t latin1 | saved", "in:1: not valid UTF-8; name its encoding, as in --encoding"},
  {"Latin-1 in a later line", {kAnyTable | kSymbolJson | kTagged}, R"(sed '2s/[a-z]/\xE9/3' | saved)", "in:2: not valid UTF-8; name its encoding, as in --encoding"},
  {"a Latin-1 symbol",        {kNames | kTokens}, R"(sed '2s/^/\xE9/' | saved)", "': not valid UTF-8; name its encoding, as in --encoding"},
  {"an unknown encoding",     {kProse | kLabelled | kRecords | kNames | kSymbolRecords | kTagged, "", "^ft-compat"}, "run clean --encoding klingon", "klingon", kMisuse},
  {"a Latin-1 list",          {kStopWords | kDictionary | kWordList | kHmm}, R"(sed '2s/^/\xE9/' | saved)", "in:2: not valid UTF-8; convert it"},
  {"UTF-16 without a mark",   {kProse | kLabelled | kStopWords | kTagged | kNames | kTokens, "", kCompatText}, "iconv -f utf-8 -t utf-16le | saved", "NUL byte"},

  {"no labels",               {kLabelled, "", "test-label"}, "saved <prose", "has no labels"},
  {"labels in a CSV file",    kFtExamples, "sed 's/ /,/' | saved", "in:1: the label '__label__en,Café' runs into the text"},
  {"a space in a label",      kFtExamples, "sed '2s/__label__/& /' | saved", "in:2: the label '__label__' is only the prefix"},
  {"a title above examples",  kFtExamples, "sed '1i label text' | saved", "in:1: the line has no labels"},
  {"that title, skipped",     kFtExamples, "sed '1i label text' | saved --on-error skip", "skipped: 1)", kWarning},

  {"a malformed record",      {kAnyJson}, "sed '3s/}$//' | saved", "in:3: not valid JSON"},
  {"the same, skipped",       {kJson}, "sed '3,4s/}$//' | saved --on-error skip", "skipped: 2)", kWarning},
  {"too many to skip",        {kAnyJson}, "sed '2,6s/}$//' | saved --on-error skip", "over --max-skipped 10%"},
  {"a key in capitals",       {kAnyJson}, "sed '3s/text/Text/' | saved", "in:3: the record has no field 'text'"},
  {"a JSON array",            {kAnyJson}, "paste -s -d , | sed 's/.*/[&]/' | saved", "jq -c '.[]'"},
  {"pretty-printed JSON",     {kAnyJson}, R"(sed 's/^{/{\n /' | saved)", "spans several lines; put each on one with jq -c ."},
  {"Python's dictionaries",   {kAnyJson}, R"(tr '"' "'" | saved)", "use json.dumps"},
  {"a table for text",        {kProse, " \\$1", kCompatText}, "mkdir in; cp table in/a.csv; run in/a.csv", "--field"},
  {"a missing column",        {kAnyTable}, "sed 1s/text/body/ | saved", "'text'"},
  {"a column twice",          {kAnyTable}, "sed '1s/$/,text/; 2,$s/$/,x/' | saved", "two columns"},
  {"a comma without quotes",  {kAnyTable}, R"(sed '3s/"//g; 3s/ /,/' | saved)", "in:3: the row has"},
  {"that row, skipped",       {kAnyTable}, R"(sed '3s/"//g; 3s/ /,/' | saved --on-error skip --max-skipped 20%)", "skipped: 1)", kWarning},
  {"a quote left open",       {kAnyTable}, R"(sed '$s/"$//' | saved)", "quote"},
  {"JSON for text",           {kProse | kLabelled, "", kCompatText}, "saved <records", "in: this is JSON; name the text's key with --field"},
  {"JSON for symbols",        {kSymbols | kTokens}, "saved <records", "opens JSON or a list"},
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
  {"a title above a list",    {kWordList}, "sed '1i Hobbies' | saved", "if 'Hobbies' is a header, remove it"},
  {"a gap in the ids",        {kDictionary}, "sed /blüte/d | saved", "in: has no word for id 1, which the corpus uses"},
  {"a bar after a stop word", {kStopWords}, "sed '1s/$/ | oven/' | saved", "in:1: the bar may open a remark or a second entry"},
  {"a title above ids",       {kDocumentIds}, "sed '1i Posts' | saved", "61 ids, but matrix has 60 documents"},

  {"an unknown symbol",       kDecoding, "sed '2s/ / -1 /' | saved", "in:2: position 2: unknown symbol '-1'"},
  {"an unknown base",         {kFasta, "hmm-viterbi"}, "sed 's/NAG/NAZ/' | saved", "sequence 'two', position 3: unknown symbol 'Z'"},
  {"an empty cell",           {kSymbols}, "tr ' ' , | sed '2s/,/,,/' | saved", "in:2: position 2: a symbol is missing"},
  {"two separators",          {kSymbols}, "sed '2s/ /;/' | saved", "name the one separator with --separator"},
  {"a header above symbols",  kDecoding, "sed '1i day1,day2' | saved", "in:1: position 1: unknown symbol 'day1'"},
  {"a header above names",    {kNames, "hmm-train"}, "sed '1i day1 day2' | saved", "in:1: the row that opens with 'day1' may be a header"},
  {"measurements",            {kNumbers, "hmm-train"}, "sed '$r'<(seq -s ' ' -f %g.5 60) | saved", "measurements such as '1.5' would be unrelated symbols"},
  {"Python's lists",          kFitting, "sed 's/ /, /g; s/.*/[&]/' | saved", "remove the brackets"},
  {"numbered bases",          {kFasta, "hmm-(train|chunk)"}, "sed '5s/^N/N 1 /' | saved", "line 5 holds '1', which is no letter of FASTA"},
  {"a title above FASTA",     {kFasta}, "sed '1i My genes' | saved", "remove the title"},
  {"FASTQ",                   {kFasta}, R"(sed '1s/>/@/; 2s/.*/&\n+\n&/; 2q' | saved)", "this is FASTQ"},

  {"a title above tags",      {kTagged}, "sed '1i My corpus' | saved", "in:2: has a tab, but the first line has none"},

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
