#pragma once

#include "isobit/io/setting.hpp"

namespace isobit {

/// Fills `values`, which `table.parameters()` refers to. Parameters may use each other in any order.
void evaluate_parameters(const Setting& table, Parameters& values);

/// Whether a character can be part of a parameter's name.
bool is_name_character(char character);

}  // namespace isobit
