#include "lib/lda/files/stop_words.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "formats/fields.h"
#include "formats/lda/word_splitter.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::lda {
namespace {

// Function words by class, and the pieces that contractions are cut into.
constexpr std::string_view kEnglish = R"(
a an the this that these those each every either neither some any no all both few many much more
most less least several such other others another own same enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones
who whom whose which what whoever whatever whichever when where why how whenever wherever
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
be am is are was were been being have has had having do does did done doing
can cannot could may might must shall should will would ought
about above across after against along among around as at before behind below beside besides between
beyond by despite down during except for from in inside into near of off on onto out outside over
per since than through throughout till to toward towards under until up upon via with within without
and but or nor so yet because although though if unless whether while whereas
again almost already also always else even ever here there however just never not now often once only
perhaps quite rather still then therefore thus too very etc
d ll m re s t ve aren couldn didn doesn don hadn hasn haven isn mustn shouldn wasn weren wouldn
)";

// Snowball's lists put a remark after a bar. A bar between words is a separator like any other.
std::string_view WithoutComment(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  if (line.starts_with('#') || line.starts_with('|')) return {};
  return line.substr(
      0, std::min({line.find(" |"), line.find("\t|"), line.find(" # "), line.find("\t# ")}));
}

// Removes a first line that names the column of words. Returns what ends that column, if it did.
std::optional<char> TakeHeader(std::string_view& text) {
  std::string_view rows = text;
  std::string_view header = formats::TakeLine(rows);
  const size_t end = header.find_first_of("\t;,");
  const char separator = end == std::string_view::npos ? '\n' : header[end];
  const std::string_view heading = formats::TakeCell(header, separator);
  const bool is_header =
      formats::IsHeading(heading, {"word", "stopword", "stop word", "stop_word"});
  const bool is_typed_list = header.starts_with(' ');  // As in "word, text, page".
  if (!is_header || is_typed_list || formats::Trimmed(rows).empty()) return std::nullopt;
  text = rows;
  return separator;
}

// LaTeX's \url and \usepackage are none.
bool HasJsonEscapes(std::string_view text) {
  for (size_t at = 0; (at = text.find("\\u", at)) != std::string_view::npos; ++at) {
    const std::string_view code = text.substr(at + 2, 4);
    if (code.size() == 4 && code.find_first_not_of("0123456789abcdefABCDEF") == code.npos)
      return true;
  }
  return false;
}

data::WordTable ParseStopWords(std::string_view text, const formats::TokenRules& rules) {
  formats::WordSplitter tokeniser(rules);
  data::WordTable words;
  if (HasJsonEscapes(text)) {
    throw formats::FormatError("has JSON's \\u escapes; list the words with jq -r '.[]'");
  }
  const std::optional<char> separator = TakeHeader(text);
  for (uint64_t number = separator ? 2 : 1; !text.empty(); ++number) {
    std::string_view line = WithoutComment(formats::TakeLine(text));
    if (const auto fault = formats::FindTextFault(line)) {
      throw formats::FormatError(std::string(*fault) + "; convert it with iconv", number);
    }
    if (std::string_view row = line; separator) line = formats::TakeCell(row, *separator);
    for (std::string_view word; !(word = tokeniser.TakeWord(line)).empty();) words.Add(word);
  }
  if (words.size() == 0)
    throw formats::FormatError("no stop words; for none, say --stop-words none");
  return words;
}

}  // namespace

data::WordTable ReadStopWords(const std::string& source, formats::TokenRules rules) {
  rules.keep_case = false;
  rules.min_length = 1;
  if (source == "none") return {};
  if (source == "english") return ParseStopWords(kEnglish, rules);
  io::Input input = data::OpenText(source);
  return data::InFile(input.name(), [&] {
    return ParseStopWords(input.ReadAll(formats::kMaxTextFileBytes), rules);
  });
}

}  // namespace latent::lda
