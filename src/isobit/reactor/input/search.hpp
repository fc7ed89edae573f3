#pragma once

#include "isobit/io/setting.hpp"
#include "isobit/reactor/study/task.hpp"

namespace isobit::reactor {

/// Reads [search]. The result reads the case anew for each value, so any number in it can be searched on.
Search read_search(const Setting& root);

}  // namespace isobit::reactor
