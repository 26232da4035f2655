// Every input of every command, and a sandbox that tries cases on them. The cases themselves are in
// input_variants_test.cc and bad_inputs_test.cc.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/sandbox.h"

namespace latent::test {

// What an input holds. Each kind has a clean sample.
enum Kind : unsigned {
  kProse = 1 << 0,
  kLabelled = 1 << 1,
  kJson = 1 << 2,
  kTable = 1 << 3,
  kThresholds = 1 << 4,
  kVectors = 1 << 5,
  kStopWords = 1 << 6,
  kMatrix = 1 << 7,
  kDictionary = 1 << 8,
  kWordList = 1 << 9,
  kDocumentIds = 1 << 10,
  kTopicMatrix = 1 << 11,
  kNames = 1 << 12,
  kNumbers = 1 << 13,
  kFasta = 1 << 14,
  kTagged = 1 << 15,
  kTokens = 1 << 16,
  kSymbolJson = 1 << 17,
  kSymbolTable = 1 << 18,
  kHmm = 1 << 19,
  kClassifier = 1 << 20,
  kCompactClassifier = 1 << 21,
  kTopicModel = 1 << 22,
  kChunks = 1 << 23,

  kText = kClassifier - 1,
  kModels = kHmm | kClassifier | kCompactClassifier | kTopicModel,
  kSymbols = kNames | kNumbers,
  kRecords = kJson | kTable,
  kSymbolRecords = kSymbolJson | kSymbolTable,
  kAnyJson = kJson | kSymbolJson,
  kAnyTable = kTable | kSymbolTable,
  kAny = ~0U,
};

// One input of one command.
struct Command {
  unsigned kind;
  std::string_view line;          // It reads $1, and writes to standard output or to out*.
  std::string_view view = "cat";  // Leaves out what depends on the name of the input.

  bool is_slow() const;
};

std::ostream& operator<<(std::ostream& stream, const Command& command);

// A command that reads several kinds is listed once for each.
std::vector<Command> AllCommands();
std::vector<Command> CommandsThatAreSlow(bool slow);
// Such as "lda_train_17".
std::string NameOf(const testing::TestParamInfo<Command>& info);

// The commands that a case applies to.
struct Scope {
  unsigned kinds;
  const char* pattern = "";   // A regular expression that is found in the command's line.
  const char* except = "^$";  // One that is not.

  bool Holds(const Command& command) const;
};

class InputSandbox : public Sandbox {
 protected:
  InputSandbox();

  // False if this machine lacks what the command needs.
  bool CanRun(const Command& command) const;

  // Completes the script of a case. The clean sample is its standard input, and the file "clean".
  // input_commands.cc has the functions that it may call.
  static std::string Script(const Command& command, std::string_view body);
};

}  // namespace latent::test
