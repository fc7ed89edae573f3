#pragma once

#include "isobit/io/setting.hpp"
#include "isobit/reactor/kinetics/schedule.hpp"

namespace isobit::reactor {

/// From [transient].
Schedule read_schedule(const Setting& table);

}  // namespace isobit::reactor
