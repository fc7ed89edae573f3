// Text to Formula. muparser only parses: its arithmetic, constants and optimiser would change the bits.
#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <deque>
#include <numbers>

#include "isobit/compute/errors.hpp"
#include "isobit/formula/builder.hpp"
#include "isobit/formula/formula.hpp"
#include "isobit/formula/operation.hpp"
#include "isobit/formula/suggestion.hpp"

namespace isobit {
namespace {

struct Function {
  const char* name;
  Operation operation;
};

constexpr Function kFunctions[] = {
    {"abs", Operation::kAbs},     {"sign", Operation::kSign},    {"floor", Operation::kFloor},
    {"ceil", Operation::kCeil},   {"sqrt", Operation::kSqrt},    {"exp", Operation::kExp},
    {"log", Operation::kLog},     {"ln", Operation::kLog},       {"sin", Operation::kSin},
    {"cos", Operation::kCos},     {"tanh", Operation::kTanh},    {"atan", Operation::kAtan},
    {"min", Operation::kMin},     {"max", Operation::kMax},      {"mod", Operation::kModulo},
    {"pow", Operation::kPower},   {"where", Operation::kSelect}, {"exp2", Operation::kExp2},
    {"expm1", Operation::kExpm1}, {"log2", Operation::kLog2},    {"log10", Operation::kLog10},
    {"log1p", Operation::kLog1p}, {"cbrt", Operation::kCbrt},    {"tan", Operation::kTan},
    {"asin", Operation::kAsin},   {"acos", Operation::kAcos},    {"sinh", Operation::kSinh},
    {"cosh", Operation::kCosh},   {"erf", Operation::kErf},      {"atan2", Operation::kAtan2},
    {"hypot", Operation::kHypot},
};

// muparser wants something to call; only the addresses of these are used.
double any_function(void* /*function*/, const double* /*arguments*/, int /*count*/) { return 0; }
double unary_minus(double value) { return -value; }
double unary_plus(double value) { return value; }

// Formulas pasted from a paper bring dashes and spaces that look right.
void require_ascii(const std::string& text) {
  const auto is_wide = [](char character) { return (character & 0x80) != 0; };
  const auto first = std::ranges::find_if(text, is_wide);
  if (first == text.end()) return;
  throw InputError(fmt::format(
      "\"{}\" at character {} is not plain ASCII; retype it, as -, *, ^2, pi or a space",
      std::string(first, std::find_if_not(first, text.end(), is_wide)), first - text.begin() + 1));
}

// Takes a number off the start of `text`, which may have Fortran's D for an exponent. Returns 0 if there is
// none.
int take_number(const char* text, int* position, double* number) {
  std::string word(text, std::strspn(text, "0123456789."));
  if (word.empty()) return 0;
  if (const char* rest = text + word.size(); std::strspn(rest, "eEdD") == 1)
    word += 'e' + std::string(rest + 1, std::strspn(rest + 1, "+-0123456789"));
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), *number);
  if (error != std::errc()) return 0;
  *position += static_cast<int>(end - word.data());
  return 1;
}

struct Grammar : mu::Parser {
  Grammar() {
    EnableOptimizer(false);
    ClearConst();
    ClearFun();
    ClearInfixOprt();
    DefineInfixOprt("-", unary_minus);
    DefineInfixOprt("+", unary_plus);
    for (const Function& function : kFunctions)
      DefineFunUserData(function.name, any_function, const_cast<Function*>(&function));
    AddValIdent(take_number);
  }
};

// Making one takes much longer than parsing, and a scan parses its case for every run.
mu::Parser& parser_of_thread() {
  thread_local Grammar grammar;
  return grammar;
}

/// A text in postfix order, with the names that it uses. A thread may have one at a time.
class Postfix {
 public:
  explicit Postfix(std::string text) {
    require_ascii(text);
    for (std::size_t at = 0; (at = text.find("**", at)) != std::string::npos;) text.replace(at, 2, "^ ");
    parser_.ClearVar();
    parser_.SetVarFactory(add_name, this);
    try {
      parser_.SetExpr(text);
      parser_.Eval();
    } catch (const mu::ParserError& error) {
      throw InputError(explain(error, text));
    }
    if (parser_.GetNumResults() != 1) {
      throw InputError("a comma only parts a function's arguments; write decimals with a point");
    }
  }

  std::span<const mu::SToken> tokens() const {
    return {parser_.GetByteCode().GetBase(), parser_.GetByteCode().GetSize()};
  }
  const std::vector<std::string>& names() const { return names_; }
  const std::string& name(const mu::SToken& variable) const {
    return names_[static_cast<std::size_t>(*variable.Val.ptr)];
  }

 private:
  // Each variable's value is the index of its name.
  static double* add_name(const char* name, void* postfix) {
    auto& self = *static_cast<Postfix*>(postfix);
    self.names_.emplace_back(name);
    return &self.indices_.emplace_back(self.indices_.size());
  }

  std::string explain(const mu::ParserError& error, const std::string& text) const {
    switch (error.GetCode()) {
      case mu::ecEXPRESSION_TOO_LONG:
        return fmt::format("a formula has {} characters at most, not {}", mu::MaxLenExpression - 1,
                           text.size());
      case mu::ecEMPTY_EXPRESSION:
      case mu::ecUNEXPECTED_EOF: return "the formula ends too soon";
      case mu::ecMISSING_PARENS: return "a bracket is not closed";
      case mu::ecUNEXPECTED_VAR:
      case mu::ecUNEXPECTED_FUN:
        return fmt::format("an operator, such as *, is missing before \"{}\"", error.GetToken());
      case mu::ecUNEXPECTED_PARENS:
        if (!names_.empty() && text.find(names_.back() + "(") != std::string::npos) {
          std::vector<std::string> known;
          for (const Function& function : kFunctions) known.emplace_back(function.name);
          return fmt::format("\"{}\" is not a function; {}", names_.back(), suggestion(names_.back(), known));
        }
        [[fallthrough]];
      default: return error.GetMsg();
    }
  }

  mu::Parser& parser_ = parser_of_thread();
  std::vector<std::string> names_;
  std::deque<double> indices_;
};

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
    const auto* function = static_cast<const Function*>(token.Fun.cb._pUserData);
    if (function == nullptr) {
      if (token.Fun.cb._pRawFun == reinterpret_cast<mu::erased_fun_type>(unary_minus))
        combine(Operation::kNegate);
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
  return Translator(variables, parameters).translate(Postfix(text));
}

std::vector<std::string> names_in(const std::string& text) { return Postfix(text).names(); }

}  // namespace isobit
