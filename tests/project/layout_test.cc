// The rules of docs/architecture.md that a program can check.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

namespace fs = std::filesystem;

struct SourceFile {
  std::string path;
  std::vector<std::string> includes;  // Of our own files.
};

const std::vector<SourceFile>& Sources() {
  static const std::vector<SourceFile> sources = [] {
    constexpr std::string_view kInclude = "#include \"";
    const fs::path root = test::SourcePath("");
    std::vector<SourceFile> files;
    for (const char* top : {"formats", "lib", "tools"}) {
      for (const auto& entry : fs::recursive_directory_iterator(root / top)) {
        const fs::path suffix = entry.path().extension();
        if (suffix != ".cc" && suffix != ".cu" && suffix != ".h") continue;
        SourceFile& file = files.emplace_back(SourceFile{entry.path().lexically_relative(root)});
        std::ifstream source(entry.path());
        for (std::string line; std::getline(source, line);) {
          // An installed header names its neighbours without a folder.
          if (!line.starts_with(kInclude) || line.find('/') == std::string::npos) continue;
          file.includes.push_back(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
        }
      }
    }
    return files;
  }();
  return sources;
}

bool Matches(const std::string& text, const std::string& pattern) {
  return testing::Value(text, testing::ContainsRegex(pattern));
}

// Empty for what all the families share.
std::string FamilyOf(const std::string& path) {
  if (Matches(path, "/fasttext/|^tools/ft_|^lib/(api|python/bindings)/(classifier|fasttext)"))
    return "fasttext";
  if (Matches(path, "/lda/|^tools/lda_|^lib/(api|python/bindings)/topic_model")) return "lda";
  return Matches(path, "/hmm/|^tools/hmm_|^lib/(api|python/bindings)/hmm") ? "hmm" : "";
}

bool IsEngine(const std::string& path) {
  return Matches(path, "^lib/(fasttext|lda|hmm)/") && !Matches(path, "/files/");
}

std::string LayerOf(const std::string& path) {
  if (IsEngine(path)) return "engine";
  if (Matches(path, "^lib/.*/files/")) return "files";
  return path.substr(0, path.find('/', path.starts_with("lib/") ? 4 : 0));
}

TEST(Layout, IncludesPointOnlyDownward) {
  const std::map<std::string, int> levels = {
      {"formats", 0},  {"lib/parallel", 0}, {"lib/simd", 0}, {"lib/io", 1},
      {"lib/data", 2}, {"engine", 3},       {"files", 4},    {"lib/api", 5},
      {"lib/cli", 5},  {"lib/python", 6},   {"tools", 6}};
  ASSERT_GT(Sources().size(), 100);
  for (const SourceFile& file : Sources()) {
    for (const std::string& included : file.includes) {
      const std::string from = LayerOf(file.path);
      const std::string to = LayerOf(included);
      EXPECT_TRUE(from == to || levels.at(to) < levels.at(from)) << file.path << ": " << included;
    }
  }
}

TEST(Layout, OnlyAFamilyIncludesItsOwnCode) {
  for (const SourceFile& file : Sources()) {
    if (file.path == "tools/latent_info.cc") continue;  // It describes the files of them all.
    for (const std::string& included : file.includes) {
      EXPECT_THAT(FamilyOf(included), testing::AnyOf("", FamilyOf(file.path)))
          << file.path << ": " << included;
    }
  }
}

TEST(Layout, ThePythonPackageBindsOnlyTheInstalledHeaders) {
  for (const SourceFile& file : Sources()) {
    if (LayerOf(file.path) != "lib/python") continue;
    for (const std::string& included : file.includes)
      EXPECT_THAT(LayerOf(included), testing::AnyOf("lib/api", "lib/python")) << file.path;
  }
}

TEST(Layout, AnEngineOpensNoFile) {
  for (const SourceFile& file : Sources()) {
    for (const std::string& included : file.includes) {
      if (!IsEngine(file.path) || !Matches(included, "^lib/(data|io)/")) continue;
      EXPECT_TRUE(
          Matches(included,
                  "/(context|observer|data_error|digest|error_counter|totals|module|(block_)?"
                  "spool|spool_queue)\\.h"))
          << file.path << ": " << included;
    }
  }
}

TEST(Layout, TheFoldersOfAFamilyFormNoCycle) {
  std::map<std::string, std::set<std::string>> reached;
  for (const SourceFile& file : Sources()) {
    if (FamilyOf(file.path).empty()) continue;
    const std::string folder = fs::path(file.path).parent_path();
    for (const std::string& included : file.includes) {
      if (const std::string other = fs::path(included).parent_path(); other != folder)
        reached[folder].insert(other);
    }
  }
  for (const auto& [middle, onward] : reached) {  // Warshall's transitive closure.
    for (auto& [folder, others] : reached) {
      if (folder != middle && others.contains(middle)) others.insert(onward.begin(), onward.end());
    }
  }
  for (const auto& [folder, others] : reached) EXPECT_FALSE(others.contains(folder)) << folder;
}

TEST(Layout, TheInstalledHeadersIncludeOnlyTheStandardLibraryAndEachOther) {
  std::set<std::string> headers;
  for (const auto& entry : fs::recursive_directory_iterator(test::SourcePath("lib/api"))) {
    if (entry.path().extension() != ".h") continue;
    headers.insert(entry.path().filename());
    std::ifstream header(entry.path());
    for (std::string line; std::getline(header, line);) {
      if (!line.starts_with("#include")) continue;
      EXPECT_THAT(line, testing::MatchesRegex("#include (<[a-z_]+>|\"[a-z_]+.h\")"))
          << entry.path();
    }
  }
  EXPECT_THAT(headers, testing::ElementsAre("classifier.h", "context.h", "fasttext_model.h",
                                            "hmm.h", "topic_model.h"));
}

TEST(Layout, TheTopLevelHoldsNothingElse) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(test::SourcePath(""))) {
    const std::string name = entry.path().filename();
    const bool is_build = name.starts_with("build") || fs::exists(entry.path() / "CMakeCache.txt");
    if (!name.starts_with('.') && !is_build) names.insert(name);
  }
  EXPECT_THAT(names, testing::ElementsAre("CMakeLists.txt", "README.md", "docs", "formats", "lib",
                                          "scripts", "tests", "tools"));
}

}  // namespace
}  // namespace latent
