// A matcher for calls that must fail with a particular message.
#pragma once

#include <gmock/gmock.h>

#include <exception>
#include <string>

namespace latent::test {

// EXPECT_THAT([&] { Parse(bytes); }, ThrowsWith("truncated"));
template <class Error = std::exception>
auto ThrowsWith(const std::string& cause) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(cause));
}

}  // namespace latent::test
