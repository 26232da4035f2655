// Finds the words of Chinese, Japanese, Thai, Lao, Khmer and Burmese, by the dictionaries of ICU.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace latent::lda {

// Each thread has its own. ICU is loaded with the first text that needs it.
class Segmenter {
 public:
  // The text with spaces around each word of those scripts. It lives until the next call.
  std::string_view Segment(std::string_view text);

 private:
  void AppendWords(std::string_view run);

  std::unique_ptr<void, void (*)(void*)> breaker_{nullptr, nullptr};
  std::vector<int32_t> ends_;
  std::string spaced_;
};

}  // namespace latent::lda
