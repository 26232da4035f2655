cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(latent 0.1 REQUIRED)
add_executable(example example.cc)
target_link_libraries(example PRIVATE latent::latent)
