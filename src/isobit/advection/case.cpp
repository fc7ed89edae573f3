#include "isobit/advection/case.hpp"

namespace isobit::advection {

std::unique_ptr<Problem> read_case(const Setting& root) { root["solver"].fail("is not built yet"); }

}  // namespace isobit::advection
