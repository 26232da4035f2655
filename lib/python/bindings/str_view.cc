#include "lib/python/bindings/str_view.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

namespace latent::python {
namespace {

// A table has no branch to mispredict where letters of two bytes alternate with spaces. Calling
// utf8proc for each character takes three times as long, and adds a tenth to a small model's time.
struct ShortCode {
  std::array<char, 2> bytes;
  uint16_t size;
};

constexpr char Continuation(uint32_t bits) { return static_cast<char>(0x80 | (bits & 0x3F)); }

constexpr auto kShortCodes = [] {
  std::array<ShortCode, 0x800> codes{};
  for (uint32_t c = 0; c < codes.size(); ++c) {
    codes[c] = c < 0x80 ? ShortCode{{static_cast<char>(c)}, 1}
                        : ShortCode{{static_cast<char>(0xC0 | c >> 6), Continuation(c)}, 2};
  }
  return codes;
}();

// Returns the end of the character's bytes, and may write one more.
[[gnu::always_inline]] inline char* Encode(uint32_t c, char* out) {
  if (c < kShortCodes.size()) {
    std::ranges::copy(kShortCodes[c].bytes, out);
    return out + kShortCodes[c].size;
  }
  if (c >= 0xD800 && c < 0xE000) throw nb::type_error("expected a str without lone surrogates");
  if (c < 0x10000) {
    *out++ = static_cast<char>(0xE0 | c >> 12);
  } else {
    *out++ = static_cast<char>(0xF0 | c >> 18);
    *out++ = Continuation(c >> 12);
  }
  *out++ = Continuation(c >> 6);
  *out++ = Continuation(c);
  return out;
}

template <class Unit, size_t kSize>
bool IsAscii(std::span<const Unit, kSize> block) {
  constexpr uint64_t kEachUnit = UINT64_MAX / std::numeric_limits<Unit>::max();
  std::array<uint64_t, kSize * sizeof(Unit) / 8> words;
  std::memcpy(words.data(), block.data(), sizeof words);
  uint64_t bits = 0;
  for (const uint64_t word : words) bits |= word;
  return (bits & ~(0x7F * kEachUnit)) == 0;
}

// Most blocks are ASCII, which the compiler narrows as vectors.
template <class Unit>
char* EncodeAll(std::span<const Unit> text, char* __restrict out) {
  constexpr size_t kBlock = 16;
  for (; text.size() >= kBlock; text = text.subspan(kBlock)) {
    const auto block = text.template first<kBlock>();
    if (IsAscii(block)) {
      out = std::ranges::copy(block, out).out;
    } else {
#pragma GCC unroll 16
      for (const Unit c : block) out = Encode(c, out);
    }
  }
  for (const Unit c : text) out = Encode(c, out);
  return out;
}

template <class Unit>
void Append(const void* data, size_t size, std::string& bytes) {
  constexpr size_t kPiece = 1024;
  std::array<char, 4 * kPiece> buffer;
  const std::span text(static_cast<const Unit*>(data), size);
  for (size_t first = 0; first < size; first += kPiece) {
    const auto piece = text.subspan(first, std::min(kPiece, size - first));
    bytes.append(buffer.data(), EncodeAll(piece, buffer.data()) - buffer.data());
  }
}

}  // namespace

StrView::StrView(nb::handle text) {
  if (!nb::isinstance<nb::str>(text)) throw nb::type_error("expected a str");
  size_ = PyUnicode_GetLength(text.ptr());  // Before Python 3.12, this readies the str.
  data_ = PyUnicode_DATA(text.ptr());
  width_ = PyUnicode_KIND(text.ptr());
  is_ascii_ = PyUnicode_IS_ASCII(text.ptr());
}

void StrView::AppendUtf8(std::string& bytes) const {
  if (is_ascii_) {
    bytes.append(static_cast<const char*>(data_), size_);
  } else if (width_ == 1) {
    Append<Py_UCS1>(data_, size_, bytes);
  } else if (width_ == 2) {
    Append<Py_UCS2>(data_, size_, bytes);
  } else {
    Append<Py_UCS4>(data_, size_, bytes);
  }
}

}  // namespace latent::python
