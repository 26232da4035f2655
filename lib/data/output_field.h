// The name and type of a field that a tool writes.
#pragma once

#include <string>
#include <vector>

namespace latent::data {

struct OutputField {
  enum class Type { kString, kInteger, kReal, kList };
  struct Member {
    std::string name;
    Type type;
  };

  std::string name;
  Type type = Type::kString;
  std::vector<Member> members;  // Of each object in a list. None is a list.
};

}  // namespace latent::data
