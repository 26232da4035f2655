#include "lib/data/text_source.h"

#include <cstring>
#include <filesystem>
#include <utility>

#include "lib/data/open.h"

namespace latent::data {
namespace {

using Token = formats::SymbolScanner::Token;

constexpr size_t kBufferSize = 64 << 10;
static_assert(kBufferSize > formats::Alphabet::kLongestName);

}  // namespace

TextSource::TextSource(io::Input& input, SymbolCoder coder, Per per, std::string stem)
    : input_(input), coder_(coder), per_(per), stem_(std::move(stem)), buffer_(kBufferSize) {
  ExpectText(input_);
}

bool TextSource::NextSequence(formats::SequenceName& name) {
  const bool exists = per_ == Per::kFile ? sequences_ == 0 : !scanner_.rest().empty() || Refill();
  if (!exists) return false;
  ++sequences_;
  name.stem = stem_;
  name.line = per_ == Per::kFile ? 0 : sequences_;
  return true;
}

SequenceSource::Stop TextSource::ReadValues(std::vector<uint32_t>& values, size_t capacity,
                                            bool may_wait) {
  while (true) {
    switch (ScanSymbols(values, capacity)) {
      case Token::kSymbol:
        return Stop::kFull;
      case Token::kLineEnd:
        if (per_ == Per::kLine) return Stop::kSequenceEnd;
        break;
      case Token::kEmptyField:
        throw BadSymbol("a symbol is missing before a comma");
      case Token::kNeedMore:
        if (!may_wait && !input_.Ready()) return Stop::kWouldWait;
        if (!Refill()) return Stop::kSequenceEnd;
    }
  }
}

// Returns the token that stopped it, or kSymbol if `values` is full. The loop runs on local
// copies, which can stay in registers.
Token TextSource::ScanSymbols(std::vector<uint32_t>& values, size_t capacity) {
  formats::SymbolScanner scanner = scanner_;
  const SymbolCoder coder = coder_;
  Token token = Token::kSymbol;
  std::string_view symbol;
  scanned_.resize(capacity);
  uint32_t* next = scanned_.data();
  for (const uint32_t* end = next + (capacity - values.size()); next < end; ++next) {
    if (token = scanner.Next(symbol); token != Token::kSymbol) break;
    if (*next = coder.Encode(symbol); *next == formats::Alphabet::kAbsent) break;
  }
  values.insert(values.end(), scanned_.data(), next);
  if (token == Token::kSymbol && values.size() < capacity) throw BadSymbol(coder_.Explain(symbol));
  scanner_ = scanner;
  return token;
}

// Keeps the unfinished symbol and reads more after it. Returns false if nothing is left.
bool TextSource::Refill() {
  const std::string_view rest = scanner_.rest();
  if (rest.size() > formats::Alphabet::kLongestName) throw BadSymbol(coder_.Explain(rest));
  if (!rest.empty()) std::memmove(buffer_.data(), rest.data(), rest.size());
  size_t size = rest.size() + input_.ReadSome(std::span(buffer_).subspan(rest.size()));
  if (size == rest.size() && size > 0) buffer_[size++] = '\n';  // The file lacks its last one.
  scanner_.Resume({buffer_.data(), size});
  return size > 0;
}

bool HoldsOneLine(const std::string& path) {
  if (path == io::kStandardStream || path.starts_with("/dev/")) return false;
  if (!std::filesystem::is_regular_file(path)) return false;
  io::Input input = OpenText(path);
  std::vector<char> buffer(kBufferSize);
  bool has_text = false;
  while (const size_t count = input.ReadSome(buffer)) {
    const size_t end = std::string_view(buffer.data(), count).find('\n');
    if (end != std::string_view::npos) return end + 1 == count && input.ReadSome(buffer) == 0;
    has_text = true;
  }
  return has_text;
}

}  // namespace latent::data
