#include "formats/npy.h"

#include <gmock/gmock.h>

#include "formats/bytes.h"
#include "tests/support/throws.h"

namespace latent::formats {
namespace {

// The values 0 to 5.
std::string Array(std::string_view header) {
  std::string bytes = "\x93NUMPY";
  AppendField<uint16_t>(bytes, 1);
  AppendField<uint16_t>(bytes, header.size());
  bytes += header;
  for (int value = 0; value < 6; ++value) AppendField<float>(bytes, value);
  return bytes;
}

TEST(NpyTest, ReadsTheHeaderAsPythonDoes) {
  for (const char* header : {"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }  \n",
                             "{'shape': (2, 3, ), 'descr': '<f4', 'fortran_order': True}\n",
                             R"({"descr":"<f4","fortran_order" : True ,"shape":(2,3)})"}) {
    const std::string bytes = Array(header);
    EXPECT_EQ(NpyMatrix(bytes).At(0, 2), 4) << header;
  }
  const std::string bytes = Array("{'descr': '<f4', 'fortran_order': 1, 'shape': (2, 3)}");
  EXPECT_THAT([&] { NpyMatrix(bytes).rows(); }, test::ThrowsWith("not True or False"));
  const std::string swapped = Array("{'descr': '>f4', 'fortran_order': True, 'shape': (2, 3)}");
  EXPECT_THAT([&] { NpyMatrix(swapped).rows(); }, test::ThrowsWith("big-endian"));
}

}  // namespace
}  // namespace latent::formats
