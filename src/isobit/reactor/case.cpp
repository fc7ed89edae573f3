#include "isobit/reactor/case.hpp"

namespace isobit::reactor {

std::unique_ptr<Problem> read_case(const Setting& root) { root["solver"].fail("is not built yet"); }

}  // namespace isobit::reactor
