#include "isobit/reactor/deck.hpp"

namespace isobit::reactor {

std::optional<Value> import_deck(const std::string& /*text*/, const std::string& /*file*/) {
  return std::nullopt;
}

}  // namespace isobit::reactor
