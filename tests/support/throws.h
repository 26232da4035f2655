// A matcher for calls that must fail with a particular message, as the tools print it.
#pragma once

#include <gmock/gmock.h>

#include <exception>
#include <string>

#include "formats/remedy.h"

namespace latent::test {

// EXPECT_THAT([&] { Parse(bytes); }, ThrowsWith("truncated"));
template <class Error = std::exception>
auto ThrowsWith(const std::string& cause) {
  const auto message = [](const Error& error) { return formats::WithRemedy(error); };
  return testing::Throws<Error>(testing::ResultOf(message, testing::HasSubstr(cause)));
}

// The same for a flag, which what() must not name.
inline auto ThrowsWithRemedy(const std::string& flag) {
  return testing::AllOf(ThrowsWith(flag), testing::ThrowsMessage<std::exception>(
                                              testing::Not(testing::HasSubstr(" --"))));
}

}  // namespace latent::test
