#include "isobit/surface/case.hpp"

namespace isobit::surface {

std::unique_ptr<Problem> read_case(const Setting& root) { root["solver"].fail("is not built yet"); }

}  // namespace isobit::surface
