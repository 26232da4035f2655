// However an input was saved, typed or delivered, every command gives the clean file's result.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include "tests/tools/input_commands.h"

namespace latent::test {
namespace {

struct Variant {
  std::string_view name;
  Scope scope;
  std::string_view script;
  std::string_view same_as;  // Empty for "run clean".
};

// In these, each line is a document, a sequence or an id, so an empty one counts.
constexpr unsigned kByLine = kProse | kLabelled | kSymbols | kDocumentIds;
constexpr unsigned kSentences = kTagged | kTokens;
constexpr Scope kKeepsIds{kRecords | kSymbolRecords, "--id-field"};
// ft-compat has no --encoding, and in autotuning it would also apply to the training text.
constexpr const char* kNoOwnEncoding = "^ft-compat|autotune";
constexpr Scope kTakesEncodings{kProse | kLabelled | kRecords, "", kNoOwnEncoding};

// clang-format off
constexpr Variant kVariants[] = {
  {"gzip",                      {kAny},  "gzip | saved"},
  {"bzip2",                     {kAny},  "bzip2 -1 | saved"},
  {"zstd",                      {kAny},  "zstd -q | saved"},
  {"several streams",           {kAny},  "{ head -c 9 clean | gzip; tail -c +10 clean | gzip; } | saved"},
  {"standard input",            {kAny},  "run -"},
  {"a pipe",                    {kAny},  "run <(cat clean)"},
  {"a FIFO",                    {kAny},  "mkfifo in; cat clean >in & run in"},
  {"a path with spaces",        {kAny},  "mkdir in; cp clean 'in/été 1.gz'; LC_ALL=C run 'in/été 1.gz'"},

  {"a byte-order mark",         {kText}, R"(sed '1s/^/\xEF\xBB\xBF/' | saved)"},
  {"UTF-16",                    {kText}, "iconv -f utf-8 -t utf-16 | saved"},
  {"CRLF",                      {kText}, R"(sed 's/$/\r/' | saved)"},
  {"CR",                        {kText}, R"(tr '\n' '\r' | saved)"},
  {"no final newline",          {kText}, "head -c -1 | saved"},
  {"Windows-1252",              kTakesEncodings, "iconv -f utf-8 -t cp1252 | saved --encoding cp1252"},
  {"symbols in Windows-1252",   {kNames | kSymbolRecords | kSentences, "", "viterbi hmm"},
                                R"(sed 's/cold\|Anna/café/' | iconv -f utf-8 -t cp1252 | saved --encoding cp1252)", R"(sed 's/cold\|Anna/café/' | saved)"},
  {"UTF-16 without a mark",     {kProse | kLabelled | kRecords | kSymbols | kSymbolRecords | kSentences | kFasta, "", kNoOwnEncoding},
                                "iconv -f utf-8 -t utf-16le | saved --encoding utf-16le"},
  {"UTF-8 read as bytes",       {kProse | kLabelled | kRecords | kNames | kSentences, "", "^(ft-compat|lda-)"}, "run clean --encoding bytes"},
  {"a letter that iconv holds", {kProse, "lda-corpus"}, R"(printf '\xF9\xEC\xE5\xED' | saved --encoding cp1255 --min-df 1 --max-df 1)",
                                                        "printf שלום | saved --min-df 1 --max-df 1"},
  {"trailing spaces",           {kText & ~kProse & ~kDocumentIds}, "sed 's/$/  /' | saved"},
  {"empty lines",               {kText & ~kByLine & ~kSentences}, R"(sed 's/$/\n\n /' | saved)"},
  {"empty lines at the end",    {kDocumentIds | kSentences}, R"(sed '$s/$/\n\n /' | saved)"},
  {"non-breaking spaces",       {kThresholds | kSymbols}, R"(sed 's/ /\xC2\xA0/g' | saved)"},

  {"a literal </s>",            {kProse | kLabelled, "predict|ft-eval|test-label"}, "sed 's| the | the </s> |' | saved"},
  {"a NBSP after a label",      {kLabelled, "", "^ft-compat"}, R"(sed '2s/ /\xC2\xA0/' | saved)"},
  {"what only fastText reads",  {kProse, "predict-prob"}, R"({ printf 'PK\3\4'; iconv -f utf-8 -t latin1 records; } | saved)",
                                R"({ printf 'PK\3\4'; iconv -f utf-8 -t latin1 records; } | ft-predict m.bin --prob --exact --encoding bytes --plain)"},
  {"</s> in a record",          {kRecords, "^ft-"}, "sed 's| the | the </s> |' | saved"},
  {"newlines in a string",      {kJson, "^ft-|^lda-([cie]|train)"}, R"(sed 's/ the / the\\n/' | saved)"},
  {"a null text",               {kAnyJson}, R"(sed '2s/"text": .*/"text": null}/' | saved)",
                                            R"(sed '2s/"text": .*/"text": ""}/' | saved)"},
  {"a long id",                 kKeepsIds,  "run clean | grep -o '6244[0-9.e+]*' | uniq", "echo 624430012345678901"},
  {"markup and a tab in an id", {kJson, "lda-(corpus|infer)"},
                                R"(sed '1s/6244[0-9]*/"<script>\\t"/' | saved | grep -o '<script>..')", R"(echo '<script>\t')"},
  {"joined files with marks",   {kAnyJson}, R"(sed '3s/^/\xEF\xBB\xBF/' | saved)"},
  {"spaces around a label",     {kJson, "--label-field"}, R"(sed '1s/"en"/" en\xC2\xA0"/' | saved)"},
  {"arrays of symbols",         {kSymbolJson}, R"(sed -E 's/(normal|cold|dizzy) /\1", "/g; s/"text": (.*)\}/"text": [\1]}/' | saved)"},

  {"a table for JSON",          {kJson}, "saved <table"},
  {"a table for JSON symbols",  {kSymbolJson}, "saved <symbol-table"},
  {"semicolons in a table",     {kAnyTable}, "sed 's/,/;/; s/,/;/' | saved"},
  {"a line that names them",    {kAnyTable}, "sed 's/,/;/; s/,/;/; 1i sep=;' | saved"},
  {"tabs in a table",           {kAnyTable}, R"(sed 's/,/\t/; s/,/\t/; s/"//g' | saved)"},
  {"every cell in quotes",      {kAnyTable}, R"(sed -E 's/"//g; s/,/","/; s/,"([a-z]+),/,"\1","/; s/.*/"&"/' | saved)"},
  {"line breaks in cells",      {kAnyTable, "", "lda-topics"}, R"(sed '2,$s/ /\n/' | saved)"},
  {"empty rows",                {kAnyTable}, "sed '1a ,,' | sed '4a ,,' | sed '$a ,,' | saved"},
  {"a title above the header",  {kAnyTable}, R"(sed '1i Export of 3 May,,\n,,' | saved)"},
  {"names in another case",     {kAnyTable}, "sed '1c ID,Lang,Text' | saved"},
  {"further columns",           {kAnyTable}, R"(sed '1s/.*/date,&,note/; 2,$s/.*/3 May,&,"a, ""b"""/' | saved)"},
  {"all of that at once",       {kAnyTable, "", "lda-topics"},
                                R"(sed 's/,/;/; s/,/;/; s/$/\r/; 2,$s/ /\n/; 1s/.*/\xEF\xBB\xBFExport;;\r\n;;\r\n\U&/; $a ;;' | saved)"},

  {"YAML",                      {kThresholds}, "sed '1i ---' | sed 's/ /: /; 2s/$/ # sure/' | saved"},
  {"JSON",                      {kThresholds}, R"(sed -E 's/(..) (.*)/  "\1": \2,/; 1s/^/{\n/; $s/,/\n}/' | saved)"},
  {"CSV with a header",         {kThresholds}, "sed '1i label threshold' | tr ' ' , | saved"},
  {"CSV with decimal commas",   {kThresholds}, "tr ' .' ';,' | sed '1i sep=;' | saved"},
  {"quoted decimal commas",     {kThresholds}, R"(sed -E 's/ 0.(.*)/,"0,\1"/' | saved)"},
  {"tabs",                      {kThresholds | kVectors | kMatrix | kSymbols}, R"(tr ' ' '\t' | saved)"},

  {"one line of capitals",      {kStopWords}, R"(paste -s -d , | sed 's/[a-z]/\U&/g' | saved)"},
  {"comments",                  {kStopWords}, "sed '2s/$/ # goal/; 3i # soil' | saved"},
  {"Snowball's comments",       {kStopWords}, R"(sed '1s/^/ | A list.\n/; 2s/$/ | oven/' | saved)"},
  {"a table with a header",     {kStopWords}, "sed 's/$/,oven/; 1i word,goal' | saved"},
  {"a list led by 'word'",      {kStopWords}, "sed '1s/^/word, /' | saved", "sed '$a word' | saved"},
  {"LaTeX's commands",          {kStopWords}, R"(sed '1s/$/, \\url/' | saved)", R"(sed '$a \\\url' | saved)"},
  {"quoted words",              {kStopWords | kWordList}, R"(sed 's/.*/"&"/' | saved)"},

  {"real",                      {kMatrix}, "sed '1s/integer/real/; 3,$s/ \\([0-9]\\)$/ .\\1E1/' | saved"},
  {"unsigned-integer",          {kMatrix}, "sed '1s/integer/unsigned-&/' | saved"},
  {"a banner in capitals",      {kMatrix | kTopicMatrix}, R"(sed '1s/.*/\U&/' | saved)"},
  {"column order",              {kMatrix}, "{ head -2 clean; tail -n +3 clean | sort -n -k 2; } | saved"},
  {"repeated entries",          {kMatrix}, "awk 'NR == 2 { $3 *= 2 } NR > 2 { $3 /= 2; print } 1' | saved"},
  {"array",                     {kMatrix}, R"(awk 'NR == 1 { $3 = "array"; print } NR > 2 { cell[$1, $2] = $3 } END { print 60, 50
                                                   for (j = 1; j <= 50; j++) for (i = 1; i <= 60; i++) print cell[i, j] + 0 }' | saved)"},
  {"pattern",                   {kMatrix}, R"(awk 'NR == 1 { $4 = "pattern" } NR > 2 { $3 = "" } 1' | saved)",
                                           "awk 'NR > 2 { $3 = 1 } 1' | saved"},
  {"symmetric",                 {kMatrix}, R"({ sed 's/general/symmetric/; q'; echo 50 50 49; seq -f '%g 1 90' 2 50; } | saved)",
                                           "{ sed q; echo 50 50 98; seq -f '%g 1 90' 2 50; seq -f '1 %g 90' 2 50; } | saved"},
  {"transposed",                {kMatrix}, "awk 'NR > 1 { $0 = $2 FS $1 FS $3 } 1' | saved --transpose"},
  {"UCI",                       {kMatrix}, R"(sed '1d; 2s/ /\n/g' | saved)"},
  {"empty documents",           {kMatrix, "lda-infer"}, "sed '2s/60/62/' | saved | cut -f 1", "seq 62"},

  {"no count line",             {kDictionary}, "sed 1d | saved"},
  {"any order",                 {kDictionary}, "sed 1d | tac | saved"},
  {"no frequencies",            {kDictionary}, "cut -f 1,2 | saved"},
  {"a header",                  {kDictionary}, R"(sed '1s/.*/ID\tWord\tCount/' | saved)"},
  {"CSV",                       {kDictionary}, R"(sed '1s/$/\t\t/; 3s/$/\n\t\t/' | tr '\t' , | saved)"},
  {"quoted cells",              {kDictionary}, R"(sed -E 's/[^\t]+/"&"/g' | saved)"},
  {"semicolons",                {kDictionary}, R"(sed -E '1i sep=;' | tr '\t' ';' | saved)"},
  {"a heading above words",     {kWordList}, "sed '1i Word' | saved"},
  {"a heading above ids",       {kDocumentIds}, "sed '1i id' | saved"},
  {"spaces around words",       {kDictionary | kWordList}, R"(sed 's/butter/ &\xC2\xA0/' | saved)"},

  {"commas",                    {kSymbols}, "tr ' ' , | saved"},
  {"semicolons, padded",        {kSymbols}, "tr ' ' ';' | sed 's/$/;;/' | saved"},
  {"quoted symbols",            {kSymbols}, R"(sed -E 's/\w+/"&"/g; s/ /,/g' | saved)"},
  {"whole numbers with points", {kNumbers}, "sed 's/[0-9]/&.0/g' | saved"},
  {"7.0 beside 7",              {kNumbers, "", "hmm-viterbi"}, "sed 's/0/7/g; 2s/[0-9]/&.0/g' | saved", "tr 0 7 | saved"},
  {"NaN among numbers",         {kNumbers}, "sed '2s/ / NaN /' | saved", "tr ' ' , | sed '2s/,/,,/' | saved --unknown missing"},
  {"lower case",                {kFasta, "", "hmm-chunk"}, "tr ACGTN acgtn | saved"},
  {"lower case, packed",        {kFasta, "hmm-chunk"}, "tr ACGTN acgtn | saved", "run clean | tr ACGTN acgtn"},
  {"ambiguity codes",           {kFasta, "", "hmm-chunk"}, "sed 's/NN/RY/' | saved"},
  {"wrapped",                   {kFasta}, "fold -w 7 | saved"},
  {"descriptions and comments", {kFasta}, "sed 's/>.*/& a gene/; 1i ;old style' | saved"},
  {"rows rounded by hand",      {kHmm}, "sed 's/0.5, 0.4, 0.1/0.333, 0.333, 0.333/' | saved | grep -v provenance | cut -f 1 | grep -o '[a-z]*'",
                                        "sed 's/0.5, 0.4, 0.1/0.3333333, 0.3333333, 0.3333333/' | saved | grep -v provenance | cut -f 1 | grep -o '[a-z]*'"},

  {"stray spaces in columns",   {kSentences}, R"(sed '1~2s/\t/\xC2\xA0 \t\t /; /./s/$/\xC2\xA0/' | saved)"},
  {"more columns",              {kSentences}, R"(sed '/./s/$/\tB-NP\tx y/' | saved)"},
  {"columns between spaces",    {kTagged}, R"(sed '/./s/\t\(.*\)/  \1 O/; 1i -DOCSTART- -X- O' | saved)"},
  {"a header and comments",     {kTagged}, R"(sed '1s/^/# my corpus\nWord\tPOS\n/; 3i # checked' | saved)"},
  {"tagged CSV",                {kTagged}, R"(sed -E 's/^[^\t]*,[^\t]*/"&"/; s/\t/,/; s/^$/,/; 1i token,tag' | saved)"},
  {"quoted, with semicolons",   {kTagged}, R"(sed -E 's/[^\t]+/"&"/g; s/\t/;/' | saved)"},
  {"CoNLL-U",                   {kSentences}, R"(awk -v OFS='\t' '!NF { n = 0; print; next } !n { print "# sent_id = " NR }
                                                  n == 1 { print "2-3", "du", "_", "_\t_\t_\t_\t_\t_\t_" }
                                                  { print ++n, $1, "_", $2, "_\t_\t_\t_\t_\t_" }' | saved)"},
};
// clang-format on

class InputVariants : public InputSandbox, public testing::WithParamInterface<Command> {};

INSTANTIATE_TEST_SUITE_P(Quick, InputVariants, testing::ValuesIn(CommandsThatAreSlow(false)),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(Slow, InputVariants, testing::ValuesIn(CommandsThatAreSlow(true)), NameOf);

TEST_P(InputVariants, GiveTheCleanResult) {
  const Command& command = GetParam();
  if (!CanRun(command)) GTEST_SKIP() << "needs Open MPI";
  const std::string clean = Output(Script(command, "run clean"));
  ASSERT_NE(clean, "");
  for (const auto& [name, scope, script, same_as] : kVariants) {
    if (!scope.Holds(command)) continue;
    const std::string expected = same_as.empty() ? clean : Output(Script(command, same_as));
    EXPECT_TRUE(Output(Script(command, script)) == expected) << name;
  }
}

class EveryInput : public InputSandbox {
 protected:
  void ExpectCleanResults(Scope scope, std::string_view script,
                          std::string_view same_as = "run clean") const {
    for (const Command& command : CommandsThatAreSlow(false)) {
      if (!scope.Holds(command)) continue;
      EXPECT_TRUE(Output(Script(command, script)) == Output(Script(command, same_as))) << command;
    }
  }
};

TEST_F(EveryInput, IsReadAndAnsweredAlikeInGerman) {
  const std::string german = "export LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8\n";
  Shell("mkdir locales; localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8");
  if (Shell(german + "locale decimal_point").out != ",\n") GTEST_SKIP() << "needs Debian's locales";
  ExpectCleanResults({kAny}, "{ " + german + "} 2>/dev/null; run clean");
}

using SlowEveryInput = EveryInput;

TEST_F(SlowEveryInput, MayHaveALineOf50Megabytes) {
  const std::string padded =
      R"({ head -2 clean | head -c -1; head -c 50000000 /dev/zero | tr '\0' ' '
                                  echo; tail -n +3 clean; } | saved)";
  // Examples are shuffled and batched in blocks of bytes, which the padding would change.
  const char* shuffles = "^ft-(train|quantize).* -input \\$1 -(d|minCount)";
  ExpectCleanResults({kText & ~kDocumentIds, "", shuffles}, padded + " | sed 's/  *…//'");
  ExpectCleanResults({kLabelled | kProse, shuffles}, padded + " --exact", "run clean --exact");
}

TEST(InputTables, LeaveOutNoToolAndHaveNoIdleVariant) {
  const std::vector<Command> commands = AllCommands();
  const auto is_tried = [&](Scope scope) {
    return std::ranges::any_of(commands,
                               [&](const Command& command) { return scope.Holds(command); });
  };
  for (const auto& entry : std::filesystem::directory_iterator(SourcePath("tools"))) {
    std::string tool = entry.path().stem().string() + ' ';
    std::ranges::replace(tool, '_', '-');
    EXPECT_TRUE(is_tried({kAny, tool.c_str()})) << tool;
  }
  for (const Variant& variant : kVariants) EXPECT_TRUE(is_tried(variant.scope)) << variant.name;
}

}  // namespace
}  // namespace latent::test
