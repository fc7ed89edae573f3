add_executable(memory_bandwidth bandwidth.cpp)
target_link_libraries(memory_bandwidth PRIVATE isobit::io)
