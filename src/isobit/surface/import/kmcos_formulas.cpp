#include "isobit/surface/import/kmcos_formulas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/parameters.hpp"
#include "isobit/io/words.hpp"
#include "isobit/surface/import/case_tree.hpp"
#include "isobit/surface/model/gases.hpp"

namespace isobit::surface::kmcos {
namespace {

constexpr std::size_t kLongestFormula = 16000;

// CODATA 2010 in SI units, as kmcos has them.
constexpr std::pair<std::string_view, double> kConstants[] = {{"kboltzmann", 1.3806488e-23},
                                                              {"h", 6.62606957e-34},
                                                              {"hbar", 1.054571726e-34},
                                                              {"eV", 1.602176565e-19},
                                                              {"umass", 1.660538921e-27},
                                                              {"angstrom", 1e-10},
                                                              {"bar", 1e5},
                                                              {"c", 2.99792458e8}};
constexpr std::string_view kFunctions[] = {"sqrt", "exp", "log", "sin", "cos", "pow", "abs", "min", "max"};

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_name(std::string_view token) { return is_name_character(token[0]) && !is_digit(token[0]); }

std::vector<std::string> tokens_of(const Text& expression) {
  std::vector<std::string> tokens;
  for (std::string_view rest = trimmed(expression.text); !rest.empty();) {
    const bool is_number = is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
    const auto goes_on = [&](std::size_t at) {
      const bool is_sign = (rest[at] == '-' || rest[at] == '+') &&
                           std::string_view("eEdD").find(rest[at - 1]) != std::string_view::npos;
      return is_name_character(rest[at]) || (is_number && (rest[at] == '.' || is_sign));
    };
    std::size_t end = rest.starts_with("**") ? 2 : 1;
    while ((is_number || is_name(rest)) && end < rest.size() && goes_on(end)) ++end;
    std::string& token = tokens.emplace_back(rest.substr(0, end));
    if (is_number ? !fortran_number(token) : !is_name(token) && token.find_first_of("+-*/(),") != 0) {
      throw InputError(expression.location,
                       fmt::format("\"{}\" is not arithmetic, and Python is never run; use numbers, names, + "
                                   "- * / ** and brackets",
                                   checked_text(rest.substr(0, std::min(rest.find(' '), std::size_t{40})),
                                                expression.location)));
    }
    if (is_number)
      std::ranges::replace_if(token, [](char letter) { return letter == 'd' || letter == 'D'; }, 'e');
    rest = trimmed(rest.substr(end));
  }
  return tokens;
}

bool is_one_of(const std::string& token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token) > 0;
}

}  // namespace

Formulas::Formulas(const Document& document) {
  for (const Parameter& parameter : document.parameters) given_[parameter.name] = &parameter.value;
}

void Formulas::add_potential(const std::string& name, const Location& where) {
  std::vector<std::string> known = tabulated_gases();
  for (std::string& gas : known) gas = fmt::format("mu_{}gas", gas);
  const auto found = std::ranges::find(known, name);
  if (found == known.end())
    throw InputError(where, fmt::format("there is no table for \"{}\", where kmcos would take 0; {}", name,
                                        suggestion(name, known)));
  named("T", where);
  const std::string pressure = "p" + name.substr(2);
  Value potential = located(Value::table(), where);
  potential["gas"] = tabulated_gases()[found - known.begin()];
  potential["pressure"] = named(pressure, where).text;
  potentials_[name] = std::move(potential);
}

Formulas::Translation Formulas::parameter(const std::string& name, const Location& where) {
  const auto given = given_.find(name);
  if (given == given_.end()) {
    std::vector<std::string> known;
    known.reserve(given_.size());
    for (const auto& [other, value] : given_) known.push_back(other);
    throw InputError(
        where, fmt::format("\"{}\" is not a parameter of the model; {}", name, suggestion(name, known)));
  }
  Translation value = translate(*given->second, nullptr, nullptr);
  // A case's parameters come before its chemical potentials, so this one is written out where it is used.
  if (value.needs_potential) return {"(" + value.text + ")", value.binding, true};
  const std::optional<double> number =
      value.binding == Binding::kSum ? std::nullopt : fortran_number(value.text);
  parameters_[name] = located(number ? Value(*number) : Value(value.text), given->second->location);
  return {name, value.binding};
}

Formulas::Translation Formulas::named(const std::string& name, const Location& where) {
  constexpr int kDeepest = 100;
  if (name == "pi" || std::ranges::count(kFunctions, name) > 0) return {name};
  if (const auto known = translated_.find(name); known != translated_.end()) return known->second;
  if (++depth_ > kDeepest)
    throw InputError(where,
                     fmt::format("\"{}\" depends on itself, or on a chain of {} others", name, kDeepest));
  Translation translation{name};
  const auto* constant = std::ranges::find(kConstants, name, &std::pair<std::string_view, double>::first);
  const bool is_built_in =
      constant != std::end(kConstants) || name == "beta" || name.starts_with("m_") || name.starts_with("mu_");
  if (is_built_in && given_.contains(name))
    cautions_.push_back(fmt::format(
        "the model's parameter \"{}\" has no effect, as kmcos has its own value by that name", name));
  if (constant != std::end(kConstants)) {
    parameters_[name] = constant->second;
  } else if (name == "beta") {
    const std::string text = translate({"1/(kboltzmann*T)", where}, nullptr, nullptr).text;
    parameters_[name] = located(text, where);
  } else if (name.starts_with("m_")) {
    const std::optional<double> mass = molar_mass(name.substr(2));
    if (!mass)
      throw InputError(
          where, fmt::format(
                     "\"{}\" is not the mass of a formula of common elements, such as m_CO2; write its value",
                     name));
    parameters_[name] = *mass;
  } else if (name.starts_with("mu_")) {
    add_potential(name, where);
    translation.needs_potential = true;
  } else if (name.starts_with("Gibbs")) {
    throw InputError(
        where, fmt::format("\"{}\" is not supported; write the free energy as a number or a formula", name));
  } else {
    translation = parameter(name, where);
  }
  --depth_;
  return translated_[name] = translation;
}

// The operators on either side must not take a value apart that is pasted in without brackets.
void Formulas::require_whole(Binding binding, const std::vector<std::string>& tokens, std::size_t index,
                             const Location& where) {
  std::size_t first = index - 1;
  while (is_one_of(tokens[first], {"+", "-"})) --first;
  const std::string& before = is_one_of(tokens[first], {"*", "/", "**"}) ? tokens[first] : tokens[index - 1];
  const std::string& after = tokens[index + 1];
  if ((binding == Binding::kSum && (is_one_of(before, {"*", "/", "-"}) || is_one_of(after, {"*", "/"}))) ||
      (binding <= Binding::kProduct && is_one_of(before, {"/", "**"})) ||
      (binding != Binding::kAtom && after == "**")) {
    throw InputError(where,
                     fmt::format("kmcos pastes the value of \"{0}\" in here without brackets, which changes "
                                 "its meaning; write ({0}), or the expression that you mean",
                                 tokens[index]));
  }
}

// `process` is given for its otf_rate, which kmcos compiles. Into any other expression it pastes the text of
// each parameter, without brackets.
Formulas::Translation Formulas::translate(const Text& expression, const Process* process,
                                          std::set<std::string>* counts) {
  std::vector<std::string> tokens = tokens_of(expression);
  if (tokens.empty()) return {"0"};
  tokens.insert(tokens.begin(), "(");
  tokens.emplace_back(")");
  Translation whole;
  int depth = 0;
  for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
    const std::string& token = tokens[index];
    const std::string& before = tokens[index - 1];
    const bool follows_value = is_name_character(before.back()) || before.back() == '.' || before == ")";
    if (follows_value && (is_name_character(token[0]) || token[0] == '.'))
      throw InputError(expression.location, fmt::format("an operator is missing before \"{}\"", token));
    const bool is_binary_sign = follows_value && is_one_of(token, {"+", "-"});
    Translation part{token};
    if (process != nullptr && token == "base_rate") {
      part.text = "(" + translate(process->rate, nullptr, nullptr).text + ")";
    } else if (process != nullptr && token.starts_with("nr_")) {
      counts->insert(token);
    } else if (is_name(token)) {
      part = named(token, expression.location);
      if (process == nullptr) require_whole(part.binding, tokens, index, expression.location);
    } else if (is_one_of(token, {"+", "-", "**"})) {
      part.binding = is_binary_sign ? Binding::kSum : Binding::kPower;
    } else if (is_one_of(token, {"*", "/"})) {
      part.binding = Binding::kProduct;
    }
    depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (depth == 0) whole.binding = std::min(whole.binding, part.binding);
    whole.needs_potential = whole.needs_potential || part.needs_potential;
    whole.text += is_binary_sign ? " " + token + " " : part.text;
    if (whole.text.size() > kLongestFormula)
      throw InputError(expression.location,
                       fmt::format("an expression may have {} characters at most", kLongestFormula));
  }
  return whole;
}

std::string Formulas::rate_of(const Process& process, std::set<std::string>& counts) {
  if (process.otf_rate.text.empty() || process.otf_rate.text == "None")
    return translate(process.rate, nullptr, nullptr).text;
  return translate(process.otf_rate, &process, &counts).text;
}

void Formulas::write(Value& tree) const {
  if (!cautions_.items().empty()) tree["cautions"] = cautions_;
  if (!parameters_.keys().empty()) tree["parameters"] = parameters_;
  if (potentials_.keys().empty()) return;
  tree["conditions"]["temperature"] = located("T", given_.at("T")->location);
  tree["chemical_potential"] = potentials_;
}

}  // namespace isobit::surface::kmcos
