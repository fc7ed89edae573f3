# A project of a user's, which knows only an installed isobit.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

find_package(isobit 0.1 REQUIRED ${COMPONENTS})
add_executable(total total.cpp)
target_link_libraries(total PRIVATE isobit::arithmetic)
if(TARGET isobit::run)
  add_executable(fingerprint fingerprint.cpp)
  target_link_libraries(fingerprint PRIVATE isobit::run)
endif()
