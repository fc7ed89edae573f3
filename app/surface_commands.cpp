#include "command.hpp"

namespace isobit::app {

std::vector<Command> surface_commands() { return {}; }

}  // namespace isobit::app
