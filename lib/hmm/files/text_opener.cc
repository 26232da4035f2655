// Tells which form of text an input has, and gives the source that reads it.
#include <algorithm>
#include <optional>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/conllu.h"
#include "formats/hmm/sequences/fasta.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/file_format.h"
#include "lib/data/input_part.h"
#include "lib/data/open.h"
#include "lib/hmm/files/sequence_seek.h"
#include "lib/hmm/files/text_checks.h"
#include "lib/hmm/files/text_source.h"

namespace latent::hmm {
namespace {

using Per = SequenceOptions::Per;

// Reads on until `ask` has an answer about the whole lines so far, so that pace decides nothing.
template <class Ask>
bool Decide(TextWindow& window, const Ask& ask) {
  std::optional<bool> answer = ask(window.Lines());
  while (!answer && window.Extend()) answer = ask(window.Lines());
  return answer.value_or(false);
}

bool IsFasta(const data::InputFile& file, TextWindow& window, const SymbolCoder& coder) {
  if (coder.has_fasta_marks() || (coder.is_tagger() && !coder.is_letters())) return false;
  if (data::FormatOfName(file.path) == data::FileFormat::kFasta) return true;
  // Looking past an empty line holds up its answer, so that is done only where letters are likely.
  if (!coder.grows() && !coder.is_letters() && !window.text().starts_with('>')) return false;
  const auto opens_with_header = [](std::string_view lines) -> std::optional<bool> {
    using Front = formats::FastaScanner::Front;
    const Front front = formats::FastaScanner().Seek(lines);
    return front == Front::kNeedMore ? std::nullopt : std::optional(front == Front::kHeader);
  };
  if (!Decide(window, opens_with_header)) return false;
  const formats::Alphabet none;
  const auto has_residues = [&](std::string_view lines) {
    return formats::OpensWithResidues(lines, coder.grows() ? none : coder.alphabet());
  };
  if (coder.is_letters() || Decide(window, has_residues)) return true;
  if (!coder.grows()) return false;
  throw formats::FormatError("'>' opens FASTA, but no line of letters follows", 1,
                             "add --plain if it opens a symbol");
}

// Other lines that open with # may be sentences, whose answers are awaited.
bool IsConllU(TextWindow& window, const SymbolCoder& coder) {
  const std::string_view first = *window.PeekLine();
  const bool may_look_ahead = coder.options().tokens || coder.grows() ||
                              first.starts_with("# new") ||
                              (first.starts_with('#') && first.find('=') != std::string_view::npos);
  if (may_look_ahead) return Decide(window, formats::OpensAsConllU);
  return formats::OpensAsConllU(first).value_or(false);
}

struct Preamble {
  uint64_t lines = 0;
  bool settles_header = false;
};

// Passes over Excel's line that names the separator, and any header. A header of one cell may be
// only a title, so it leaves the next row in doubt.
Preamble SkipPreamble(TextWindow& window, CellCoder& cells) {
  Preamble preamble{.settles_header = cells.options().header.has_value()};
  const auto skip_line = [&] {
    window.SkipLine();
    ++preamble.lines;
  };
  std::string_view line = *window.PeekLine();
  line = formats::TakeLine(line);
  if (line.size() == 5 && line.starts_with("sep=") && (line[4] & 0x80) == 0) {
    if (!cells.options().separator) cells.Declare(line[4]);
    skip_line();
  }
  if (cells.options().header != true) return preamble;
  while (cells.IsBlankRow(line = *window.PeekLine())) skip_line();
  preamble.settles_header = line.find_first_of("\t,;") < line.find_last_not_of(" \t,;\r\n");
  skip_line();
  return preamble;
}

// A shard takes the separator from the start of the file, as a whole run does.
void SettleOnHead(std::string_view lines, CellCoder& cells) {
  try {
    for (size_t size = 0; !lines.empty() && !cells.is_settled(); lines.remove_prefix(size)) {
      size = std::min(lines.find('\n'), lines.size() - 1) + 1;
      cells.Settle(lines.substr(0, size));
    }
  } catch (const BadSymbol& error) {
    throw formats::FormatError(error.what(), 0, error.remedy());
  }
}

SequenceText KindOf(const data::InputFile& file, const SequenceOptions& options, bool has_sentences,
                    io::Context& context) {
  if (options.per == Per::kFile) return SequenceText::kWhole;
  if (has_sentences) return SequenceText::kSentences;
  const bool is_whole = options.per == Per::kDefault && !options.id_column &&
                        (file.is_in_folder || (options.keeps_names &&
                                               HoldsOneLine(file.path, context, options.encoding)));
  return is_whole ? SequenceText::kWhole : SequenceText::kLines;
}

}  // namespace

std::unique_ptr<SequenceSource> OpenTextSource(const data::InputFile& file, io::Input& input,
                                               const SymbolCoder& coder,
                                               UncountedLines& uncounted) {
  const SequenceOptions& options = coder.options();
  io::Context& context = input.context();
  data::ExpectText(input, options.encoding);
  TextWindow window(input);
  // A decoder on a pipe answers each line as it arrives. Anything else can see its faults first.
  const bool can_read_ahead = coder.grows() || input.stored_size();
  const auto read_ahead = [&] {
    while (can_read_ahead && window.Extend()) {
    }
    return *window.PeekLine();
  };
  if (read_ahead().find('\0') != std::string_view::npos) {
    throw data::DataError(input.name(), 1, "a NUL byte: this is neither text nor a chunk file",
                          std::string(formats::kNameTheEncoding));
  }
  const bool is_fasta = !options.is_plain() && !options.tokens && IsFasta(file, window, coder);
  const bool is_conllu = !is_fasta && !options.is_plain() && IsConllU(window, coder);
  const SequenceText kind =
      is_fasta ? SequenceText::kFasta : KindOf(file, options, options.tokens || is_conllu, context);

  CellCoder cells(coder, file.path);
  uint64_t first_line = 1;
  if (!is_fasta && !is_conllu) {
    const Preamble preamble = SkipPreamble(window, cells);
    first_line += preamble.lines;
    const std::string_view line = read_ahead();
    if (!options.is_plain()) CheckFirstLine(line, first_line, coder);
    window.CheckHead([=](std::string_view lines) {
      CheckFirstLines(lines, first_line, cells,
                      {kind == SequenceText::kLines, preamble.settles_header});
    });
  }

  uint64_t begin = 0;  // Of the shard's part, unless the window is there already.
  if (!file.overlap.is_all()) {
    const data::Interval part =
        SeekSequences(file.path, context, kind, file.overlap, options.encoding);
    if (part.empty()) return nullptr;
    if (part.begin > window.position()) begin = part.begin;
    if (begin > 0 && !is_fasta && !is_conllu) SettleOnHead(window.Lines(), cells);
    window.KeepOnly(part);
  }
  const auto lines_before = data::LazyLinesBefore(file.path, context, begin, options.encoding);
  if (is_fasta) return OpenFastaSource(std::move(window), coder, file.name, lines_before);

  formats::SequenceName first{file.name, kind == SequenceText::kWhole ? 0 : first_line};
  if (begin > 0 && options.keeps_names) {
    first.line = 1 + lines_before();
  } else if (begin > 0) {
    uncounted = {data::NameAfter(file.name, begin), file.name, lines_before};
    first = {uncounted.stand_in, 1};
  }
  if (!options.tokens && !is_conllu)
    return std::make_unique<TextSource>(std::move(window), cells, first);
  return OpenTokenSource(std::move(window), cells, first, is_conllu);
}

}  // namespace latent::hmm
