#include "formats/hmm/word_class.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace latent::formats {
namespace {

constexpr std::string_view kOpening = "<unknown:";
constexpr size_t kMaxSuffixLength = 5;  // In characters.

// A byte that is not UTF-8 counts as the replacement character.
std::vector<int32_t> CodePoints(std::string_view word) {
  std::vector<int32_t> code_points;
  code_points.reserve(word.size());
  while (!word.empty()) {
    int32_t code_point = 0;
    const ptrdiff_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(word.data()),
                                            word.size(), &code_point);
    code_points.push_back(size > 0 ? code_point : 0xFFFD);
    word.remove_prefix(std::max<ptrdiff_t>(size, 1));
  }
  return code_points;
}

// Upper case, lower case, a letter without case, a digit, a dash, or anything else.
char Kind(int32_t code_point) {
  switch (utf8proc_category(code_point)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
      return 'A';
    case UTF8PROC_CATEGORY_LL:
      return 'a';
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
      return 'x';
    case UTF8PROC_CATEGORY_ND:
      return '0';
    case UTF8PROC_CATEGORY_PD:
      return '-';
    default:
      return '.';
  }
}

// The kind of the first character, and then which other kinds occur.
std::string Shape(const std::vector<int32_t>& word) {
  std::string kinds(word.size(), ' ');
  std::ranges::transform(word, kinds.begin(), Kind);
  std::string shape = kinds.substr(0, 1);
  for (const char kind : std::string_view("ax0-")) {
    if (!shape.starts_with(kind) && kinds.find(kind) != std::string::npos) shape += kind;
  }
  return shape;
}

// Calls `visit` with each class in turn, until it returns false.
template <class Visit>
void VisitClasses(std::string_view word, const Visit& visit) {
  if (!visit(kAnyUnknownWord)) return;
  const std::vector<int32_t> code_points = CodePoints(word);
  std::string name = std::string(kOpening) + Shape(code_points) + '>';
  if (!visit(name)) return;
  name.insert(name.size() - 1, ":");
  const size_t suffix = name.size() - 1;
  for (size_t length = 1; length <= std::min(kMaxSuffixLength, code_points.size()); ++length) {
    const int32_t code_point = code_points[code_points.size() - length];
    std::array<utf8proc_uint8_t, 4> bytes{};
    const ptrdiff_t size = utf8proc_encode_char(
        Kind(code_point) == '0' ? '0' : utf8proc_tolower(code_point), bytes.data());
    name.insert(suffix, reinterpret_cast<const char*>(bytes.data()), size);
    if (!visit(name)) return;
  }
}

}  // namespace

bool IsWordClass(std::string_view symbol) {
  return symbol == kAnyUnknownWord || (symbol.starts_with(kOpening) && symbol.ends_with('>'));
}

std::vector<std::string> WordClasses(std::string_view word) {
  std::vector<std::string> classes;
  VisitClasses(word, [&](std::string_view name) {
    classes.emplace_back(name);
    return true;
  });
  return classes;
}

uint32_t FindWordClass(const Alphabet& symbols, std::string_view word) {
  uint32_t narrowest = Alphabet::kAbsent;
  VisitClasses(word, [&](std::string_view name) {
    const uint32_t id = symbols.Find(name);
    if (id != Alphabet::kAbsent) narrowest = id;
    return id != Alphabet::kAbsent;
  });
  return narrowest;
}

}  // namespace latent::formats
