#include "lib/io/read_ahead.h"

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>

namespace latent::io {
namespace {

// Gives the bytes 0, 1, 2 and so on in pieces of odd sizes, and then ends or throws.
class Counter final : public Source {
 public:
  Counter(size_t size, bool throws) : size_(size), throws_(throws) {}

  size_t Read(std::span<char> buffer) override {
    if (position_ == size_ && throws_) throw std::runtime_error("damaged");
    buffer = buffer.first(std::min({buffer.size(), size_ - position_, size_t{100'003}}));
    for (char& byte : buffer) byte = static_cast<char>(position_++ % 251);
    return buffer.size();
  }
  bool Ready() override { return true; }

 private:
  size_t size_;
  bool throws_;
  size_t position_ = 0;
};

void ExpectBytes(Source& source, size_t size) {
  std::string buffer(70'001, '\0');
  for (size_t position = 0; position < size;) {
    buffer.resize(source.Read({buffer.data(), std::min(buffer.size(), size - position)}));
    ASSERT_FALSE(buffer.empty());
    for (const char byte : buffer) ASSERT_EQ(byte, static_cast<char>(position++ % 251));
    buffer.resize(70'001);
  }
}

TEST(ReadAhead, GivesAllTheBytesAndThenTheEndOrTheError) {
  for (const size_t size : {0, 5, 4 << 20, (9 << 20) + 1}) {
    for (const bool throws : {false, true}) {
      const auto source = ReadAhead(std::make_unique<Counter>(size, throws));
      ExpectBytes(*source, size);
      char byte = 0;
      if (throws) {
        EXPECT_THROW(source->Read({&byte, 1}), std::runtime_error);
      } else {
        EXPECT_EQ(source->Read({&byte, 1}), 0);
      }
    }
  }
}

TEST(ReadAhead, CanBeDroppedLongBeforeTheEnd) {
  ExpectBytes(*ReadAhead(std::make_unique<Counter>(SIZE_MAX, false)), 100);
}

}  // namespace
}  // namespace latent::io
