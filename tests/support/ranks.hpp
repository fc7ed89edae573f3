#pragma once

#include <functional>

#include "isobit/compute/ranks.hpp"

namespace isobit::test {

/// Runs `body` on `count` threads that act as ranks. The first exception ends all, and is thrown again.
void on_ranks(int count, const std::function<void(const Ranks&)>& body);

}  // namespace isobit::test
