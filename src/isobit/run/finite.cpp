#include "isobit/run/finite.hpp"

#include <cmath>

namespace isobit {

void require_finite(const Value& report, const std::string& key) {
  if (!std::isfinite(report.number())) throw RunError("the result" + key + " is not finite");
  for (std::size_t index = 0; index < report.items().size(); ++index) {
    const bool keyed = report.kind() == Value::Kind::kTable;
    require_finite(report.items()[index],
                   keyed ? key + (key.empty() ? " " : ".") + report.keys()[index] : key);
  }
}

}  // namespace isobit
