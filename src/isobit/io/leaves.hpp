#pragma once

#include <functional>
#include <string>

#include "isobit/io/value.hpp"

namespace isobit {

/// Visits, in order, all that a tree holds besides tables and arrays of them, under keys such as
/// `reaction[2].rate`.
void for_each_leaf(const Value& tree, const std::function<void(const std::string& key, const Value&)>& visit);

/// A leaf as a person would write it. Reals have all their digits.
std::string leaf_text(const Value& leaf);

}  // namespace isobit
