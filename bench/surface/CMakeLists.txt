add_executable(surface_schedules schedules.cpp)
target_link_libraries(surface_schedules PRIVATE isobit::run)
add_executable(surface_textbook textbook.cpp)
target_link_libraries(surface_textbook PRIVATE isobit_flags fmt::fmt)
