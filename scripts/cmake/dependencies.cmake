# The libraries that the engines link. A static installation finds them again for its users.

find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(latent_libraries REQUIRED IMPORTED_TARGET libdeflate libutf8proc yaml-cpp)
