// Postfix to Formula.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "isobit/compute/errors.hpp"
#include "isobit/formula/builder.hpp"
#include "isobit/formula/formula.hpp"
#include "isobit/formula/postfix.hpp"
#include "isobit/formula/suggestion.hpp"

namespace isobit {
namespace {

class Translator {
 public:
  Translator(const std::vector<std::string>& variables, const Parameters& parameters)
      : variables_(variables), parameters_(parameters) {}

  Formula translate(const Postfix& postfix) {
    // An assignment has overwritten the index that identifies its variable, so look for one first.
    if (std::ranges::count(postfix.tokens(), mu::cmASSIGN, &mu::SToken::Cmd) > 0) {
      throw InputError("a formula cannot assign; to compare, write ==");
    }
    for (const mu::SToken& token : postfix.tokens()) {
      switch (token.Cmd) {
        case mu::cmVAL: stack_.push_back({builder_.constant(token.Val.data2)}); break;
        case mu::cmVAR: stack_.push_back({named(postfix.name(token))}); break;
        case mu::cmADD: combine(Operation::kAdd); break;
        case mu::cmSUB: combine(Operation::kSubtract); break;
        case mu::cmMUL: combine(Operation::kMultiply); break;
        case mu::cmDIV: combine(Operation::kDivide); break;
        case mu::cmPOW: combine(Operation::kPower); break;
        case mu::cmLAND: combine(Operation::kAnd); break;
        case mu::cmLOR: combine(Operation::kOr); break;
        case mu::cmEQ: combine(Operation::kEqual); break;
        case mu::cmNEQ: combine(Operation::kUnequal); break;
        case mu::cmLT: compare(Operation::kLess, false); break;
        case mu::cmLE: compare(Operation::kLessOrEqual, false); break;
        case mu::cmGT: compare(Operation::kLess, true); break;
        case mu::cmGE: compare(Operation::kLessOrEqual, true); break;
        case mu::cmENDIF: combine(Operation::kSelect); break;
        case mu::cmFUNC: call(token); break;
        case mu::cmIF:
        case mu::cmELSE:
        case mu::cmEND: break;
        default: throw InputError("a formula holds only numbers, names, operators and functions");
      }
    }
    return builder_.finish(stack_.back().step);
  }

 private:
  struct Operand {
    int step;
    bool is_comparison = false;
  };

  int named(const std::string& name) {
    const auto variable = std::ranges::find(variables_, name);
    const auto parameter = parameters_.find(name);
    if (variable != variables_.end() && parameter != parameters_.end()) {
      throw InputError(
          fmt::format("\"{}\" is a variable here and also a parameter; rename the parameter", name));
    }
    if (variable != variables_.end())
      return builder_.variable(static_cast<int>(variable - variables_.begin()));
    if (parameter != parameters_.end()) return builder_.constant(parameter->second);
    if (name == "pi") return builder_.constant(std::numbers::pi);

    std::vector<std::string> known = variables_;
    for (const auto& entry : parameters_) known.push_back(entry.first);
    known.emplace_back("pi");
    throw InputError(
        fmt::format("\"{}\" is not defined under [parameters]; {}", name, suggestion(name, known)));
  }

  void combine(Operation operation) {
    std::array<int, 3> operands{};
    for (int n = operand_count(operation); n-- > 0; stack_.pop_back()) operands[n] = stack_.back().step;
    stack_.push_back({builder_.operation(operation, operands[0], operands[1], operands[2])});
  }

  void compare(Operation operation, bool reversed) {
    Operand& left = stack_[stack_.size() - 2];
    // As in C, it would compare a 0 or 1 with c, which nobody means.
    if (left.is_comparison) throw InputError("comparisons do not chain; write a < b && b < c");
    if (reversed) std::swap(left, stack_.back());
    combine(operation);
    stack_.back().is_comparison = true;
  }

  void call(const mu::SToken& token) {
    const auto* function = static_cast<const Postfix::Function*>(token.Fun.cb._pUserData);
    if (function == nullptr) {
      if (Postfix::negates(token)) combine(Operation::kNegate);
      return;
    }
    const int given = std::abs(token.Fun.argc);
    const int wanted = operand_count(function->operation);
    const bool takes_more = function->operation == Operation::kMin || function->operation == Operation::kMax;
    if (given < wanted || (given > wanted && !takes_more)) {
      throw InputError(fmt::format("{} takes {} argument{}, not {}", function->name, wanted,
                                   wanted > 1 ? "s" : "", given));
    }
    for (int n = wanted; n <= given; ++n) combine(function->operation);
  }

  const std::vector<std::string>& variables_;
  const Parameters& parameters_;
  FormulaBuilder builder_;
  std::vector<Operand> stack_;
};

}  // namespace

Formula Formula::parse(const std::string& text, const std::vector<std::string>& variables,
                       const Parameters& parameters) {
  return Translator(variables, parameters).translate(Postfix::of(text));
}

std::vector<std::string> names_in(const std::string& text) { return Postfix::of(text).names(); }

}  // namespace isobit
