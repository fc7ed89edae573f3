#pragma once

#include "isobit/surface/rules/program.hpp"

namespace isobit::surface {

/// Deals the 2^32 values of a random word to the processes by their rates, and fills Program::alias.
/// If rounding would change a rate by more than 2^-26 of itself, all get tickets to spare and a smaller
/// `scale`.
void deal_tickets(Program& program);

}  // namespace isobit::surface
