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

}  // namespace latent::test
