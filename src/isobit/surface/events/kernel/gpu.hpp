#pragma once

#include "isobit/surface/events/kernel/task.hpp"

namespace isobit::surface::events {

/// Starts what run_on_cpu does for `count` tasks at once. They and their blocks are on the GPU, they agree in
/// Tables::by_class, and none has more than `busy_bytes`.
void run_on_gpu(const Task* tasks, int count, bool by_class, std::size_t busy_bytes);

}  // namespace isobit::surface::events
