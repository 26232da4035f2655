// Sequences as lines of symbols, as tokens and as FASTA. The result depends neither on where a read
// or a batch ends, nor on whether the scanners take their shortcuts.
#include <algorithm>
#include <array>

#include "formats/hmm/sequences/symbol_scanner.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/sequences.h"

namespace latent::fuzz {
namespace {

// Each token's kind and symbol, when the text arrives `step` bytes at a time.
std::string Scan(formats::SymbolScanner scanner, std::string_view text, size_t step) {
  using Token = formats::SymbolScanner::Token;
  std::string tokens;
  for (std::string part; !text.empty(); text.remove_prefix(std::min(step, text.size()))) {
    part += text.substr(0, step);
    std::string_view rest = part;
    std::string_view symbol;
    for (Token token; (token = scanner.Next(rest, symbol)) != Token::kNeedMore;) {
      tokens += static_cast<char>(token);
      if (token == Token::kCell) tokens += symbol;
    }
    part.erase(0, part.size() - rest.size());
  }
  return tokens;
}

formats::Alphabet Names(std::initializer_list<std::string_view> names) {
  formats::Alphabet alphabet;
  for (const std::string_view name : names) alphabet.Add(name);
  return alphabet;
}

}  // namespace

void SequenceText(std::string_view bytes) {
  Dice dice(bytes);
  const size_t step = dice.Roll(9) + bytes.size() / 64;
  const std::string lines = std::string(bytes) + '\n';
  const formats::SymbolScanner symbols(
      {" ,;\t\n"[dice.Roll(5) - 1], dice.Roll(2) == 1, dice.Roll(2) == 1});
  Expect(Scan(symbols, lines, step) == Scan(symbols, lines, lines.size()));

  static const std::array kModels = {Names({"A", "C", "G", "T"}), formats::Alphabet::Numbers(12),
                                     Names({"normal", "cold", "a,b", "a longer name"}),
                                     Names({"the", "<unknown>", "<unknown:Aa>"})};
  const size_t choice = dice.Roll(kModels.size() + 1) - 1;
  const formats::Alphabet* model = choice < kModels.size() ? &kModels[choice] : nullptr;
  hmm::SequenceOptions options{
      .tokens = dice.Roll(3) == 1,
      .header = dice.Roll(2) == 1 ? std::optional(dice.Roll(2) == 1) : std::nullopt,
      .id_column = dice.Roll(4) == 1,
      .unknown_is_missing = dice.Roll(2) == 1,
      .errors = {dice.Roll(2) == 1 ? data::OnError::kSkip : data::OnError::kFail}};
  constexpr size_t kFirstRead = 64 << 10;
  const size_t blanks = dice.Roll(16) == 1 ? kFirstRead - dice.Roll(bytes.size() + 1) : 0;
  const MemoryFile file(std::string(blanks, ' ').append(bytes));
  const auto read = [&](size_t batch_size) {
    return Outcome([&] {
      std::vector<Sequence> sequences;
      ReadSequences(file.path(), options, batch_size, sequences, model);
      return sequences;
    });
  };
  const auto quickly = read(4096);
  options.spellings = [](std::string_view /*symbols*/) {};  // This turns the shortcuts off.
  Expect(read(step) == quickly);
}

}  // namespace latent::fuzz
