#include "lib/lda/text/icu/word_breaks.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

namespace {

void* Open() {
  UErrorCode status = U_ZERO_ERROR;
  return ubrk_open(UBRK_WORD, "", nullptr, 0, &status);
}

void Close(void* breaker) { ubrk_close(static_cast<UBreakIterator*>(breaker)); }

int32_t Find(void* breaker, const char* text, size_t size, int32_t* ends) {
  auto* iterator = static_cast<UBreakIterator*>(breaker);
  UErrorCode status = U_ZERO_ERROR;
  UText characters = UTEXT_INITIALIZER;
  ubrk_setUText(iterator, utext_openUTF8(&characters, text, static_cast<int64_t>(size), &status),
                &status);
  int32_t count = status > U_ZERO_ERROR ? -1 : 0;
  for (int32_t end = 0; count >= 0 && (end = ubrk_next(iterator)) != UBRK_DONE;)
    ends[count++] = end;
  utext_close(&characters);
  return count;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const latent::lda::WordBreaks latent_word_breaks{
    Open, Close, Find};
