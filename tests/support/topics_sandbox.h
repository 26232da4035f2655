// A sandbox for the topic tools. It holds the example corpus as in.mm, with its dictionary as ids.
#pragma once

#include <string>
#include <string_view>

#include "tests/support/sandbox.h"

namespace latent::test {

class TopicsSandbox : public Sandbox {
 protected:
  TopicsSandbox();

  // A script that prints kSubjects if the model has found the example's five topics.
  static std::string SubjectsOf(const std::string& model);
  static constexpr std::string_view kSubjects = "1 1 1 1 1 ";

  // Documents of 60 tokens, each from two of eight topics that share no terms.
  void WritePlanted(std::string_view name, int documents, int seed = 0) const;

  int TokensOf(const std::string& model) const;
};

}  // namespace latent::test
