// The rules of docs/architecture.md that a program can check.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

namespace fs = std::filesystem;

// "lib/io" for lib/io/input.h, and "formats" for formats/text.h.
std::string FolderOf(const std::string& path) {
  return path.substr(0, path.find('/', path.starts_with("lib/") ? 4 : 0));
}

// A folder may include itself and those with a lower level. The two lowest include nothing else.
bool MayInclude(const std::string& from, const std::string& to) {
  static const std::map<std::string, int> levels = {
      {"formats", 0},  {"lib/parallel", 0}, {"lib/simd", 0}, {"lib/io", 1},
      {"lib/data", 2}, {"lib/fasttext", 3}, {"lib/lda", 3},  {"lib/hmm", 3},
      {"lib/api", 4},  {"lib/cli", 4},      {"tools", 5}};
  if (from == "lib/io") return to == from || to == "lib/parallel";
  return from == to || levels.at(to) < levels.at(from);
}

TEST(Layout, IncludesPointOnlyDownward) {
  constexpr std::string_view kInclude = "#include \"";
  const fs::path root = test::SourcePath("");
  int includes = 0;
  for (const char* top : {"formats", "lib", "tools"}) {
    for (const auto& entry : fs::recursive_directory_iterator(root / top)) {
      if (!entry.is_regular_file()) continue;
      const std::string file = entry.path().lexically_relative(root);
      std::ifstream source(entry.path());
      for (std::string line; std::getline(source, line);) {
        if (!line.starts_with(kInclude)) continue;
        ++includes;
        EXPECT_TRUE(MayInclude(FolderOf(file), FolderOf(line.substr(kInclude.size()))))
            << file << ": " << line;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

TEST(Layout, TheInstalledHeadersIncludeOnlyTheStandardLibrary) {
  std::set<std::string> headers;
  for (const auto& entry : fs::recursive_directory_iterator(test::SourcePath("lib/api"))) {
    if (entry.path().extension() != ".h") continue;
    headers.insert(entry.path().filename());
    std::ifstream header(entry.path());
    for (std::string line; std::getline(header, line);) {
      if (!line.starts_with("#include")) continue;
      EXPECT_THAT(line, testing::MatchesRegex("#include <[a-z_]+>")) << entry.path();
    }
  }
  EXPECT_THAT(headers, testing::ElementsAre("classifier.h", "hmm.h", "topic_model.h"));
}

TEST(Layout, TheTopLevelHoldsNothingElse) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(test::SourcePath(""))) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && !fs::exists(entry.path() / "CMakeCache.txt")) names.insert(name);
  }
  EXPECT_THAT(names, testing::ElementsAre("CMakeLists.txt", "README.md", "docs", "formats", "lib",
                                          "scripts", "tests", "tools"));
}

}  // namespace
}  // namespace latent
