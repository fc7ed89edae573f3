#include "isobit/io/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace isobit {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

std::vector<std::string> names_used(const Setting& parameter) {
  if (!parameter.is_text()) return {};
  try {
    return names_in(parameter.text());
  } catch (const InputError& error) {
    parameter.fail(error.what());
  }
}

// `chain` holds the parameters that wait for this one.
void evaluate(const Setting& table, const Setting& parameter, std::vector<std::string>& chain,
              Parameters& values) {
  const std::string& name = parameter.name();
  if (values.contains(name)) return;
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_name_character)) {
    parameter.fail("a parameter's name has only the letters a to z, digits and _, and starts with no digit");
  }
  if (std::ranges::count(chain, name) > 0) {
    parameter.fail(fmt::format("depends on itself: {} -> {}", fmt::join(chain, " -> "), name));
  }
  constexpr std::size_t kLongestChain = 1000;
  if (chain.size() == kLongestChain) {
    parameter.fail(
        fmt::format("{} parameters in a row wait for later ones; define each before its use", kLongestChain));
  }
  chain.push_back(name);
  for (const std::string& used : names_used(parameter)) {
    if (const auto other = table.find(used)) evaluate(table, *other, chain, values);
  }
  chain.pop_back();
  values.emplace(name, parameter.number());
}

}  // namespace

bool is_name_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         is_digit(character) || character == '_';
}

void evaluate_parameters(const Setting& table, Parameters& values) {
  std::vector<std::string> chain;
  for (const Setting& parameter : table.entries()) evaluate(table, parameter, chain, values);
}

}  // namespace isobit
