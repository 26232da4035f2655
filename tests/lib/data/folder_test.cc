#include "lib/data/folder.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/sandbox.h"

namespace latent::data {
namespace {

using testing::ElementsAre;
using testing::Field;

using Inputs = test::Sandbox;

auto Named(const std::string& name) { return Field(&InputFile::name, name); }

TEST_F(Inputs, AreNamedBelowTheirFolderAndTheShardsShareTheirBytes) {
  Write("tree/b", "123");
  Write("tree/a/deep", "12345");
  const std::vector<std::string> paths = {Path("tree"), Write("single", "12")};
  for (const uint32_t index : {0, 1}) {
    const InputList list = ListInputs(paths, {}, {index, 2}, context);
    ASSERT_THAT(list.files, ElementsAre(Named("a/deep"), Named("b"), Named(paths[1])));
    EXPECT_EQ(list.files[0].path, Path("tree/a/deep"));
    EXPECT_EQ(list.files[0].bytes, index == 0 ? 5 : 0);
    EXPECT_TRUE(list.files[1].is_in_folder && !list.files[2].is_in_folder);
    EXPECT_EQ(list.bytes, 5);
  }
  EXPECT_EQ(ListInputs({{paths[1], "/dev/null"}}, {}, {}, context).bytes, std::nullopt);
}

TEST_F(Inputs, AFolderThatTheCallerHasListedIsNotWalkedAgain) {
  const std::vector<std::string> paths = {Path("tree")};
  Write("tree/early", "");
  context.listed_folders[paths[0]] = ListFolder(paths[0]).files;
  Write("tree/late", "");
  EXPECT_THAT(ListInputs(paths, {}, {}, context).files, ElementsAre(Named("early")));
}

}  // namespace
}  // namespace latent::data
