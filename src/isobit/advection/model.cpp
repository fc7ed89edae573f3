#include "isobit/advection/model.hpp"

#include <algorithm>

namespace isobit::advection {

bool Model::has_sources() const {
  return std::ranges::any_of(quantities,
                             [](const Quantity& quantity) { return quantity.source.has_value(); });
}

bool Model::has_open_boundary() const {
  return masked.open ||
         std::ranges::any_of(ends, [](const auto& pair) { return pair[0].open || pair[1].open; });
}

}  // namespace isobit::advection
