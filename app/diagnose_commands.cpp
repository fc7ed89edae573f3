#include "command.hpp"

namespace isobit::app {

std::vector<Command> diagnose_commands() { return {}; }

}  // namespace isobit::app
