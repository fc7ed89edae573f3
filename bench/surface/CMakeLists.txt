add_executable(surface_schedules schedules.cpp)
target_link_libraries(surface_schedules PRIVATE isobit::run)
