// muparser only parses: its arithmetic, constants and optimiser would change the bits.
#include "isobit/formula/postfix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <unordered_map>

#include "isobit/compute/errors.hpp"
#include "isobit/formula/suggestion.hpp"

namespace isobit {
namespace {

using Function = Postfix::Function;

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

}  // namespace

// A scan reads its case again for every run, and parsing would be half of that.
const Postfix& Postfix::of(const std::string& text) {
  constexpr std::size_t kMostCharacters = 1 << 18;
  thread_local std::unordered_map<std::string, Postfix> parsed;
  thread_local std::size_t characters = 0;
  if (const auto found = parsed.find(text); found != parsed.end()) return found->second;
  if (characters > kMostCharacters) {
    parsed.clear();
    characters = 0;
  }
  characters += text.size() + 32;
  return parsed.try_emplace(text, text).first->second;
}

Postfix::Postfix(std::string text) {
  require_ascii(text);
  for (std::size_t at = 0; (at = text.find("**", at)) != std::string::npos;) text.replace(at, 2, "^ ");
  // Making one takes much longer than parsing.
  thread_local Grammar parser;
  parser.ClearVar();
  parser.SetVarFactory(add_name, this);
  try {
    parser.SetExpr(text);
    parser.Eval();
  } catch (const mu::ParserError& error) {
    throw InputError(explain(error, text));
  }
  if (parser.GetNumResults() != 1) {
    throw InputError("a comma only parts a function's arguments; write decimals with a point");
  }
  const mu::ParserByteCode& code = parser.GetByteCode();
  tokens_.assign(code.GetBase(), code.GetBase() + code.GetSize());
}

bool Postfix::negates(const mu::SToken& call) {
  return call.Fun.cb._pRawFun == reinterpret_cast<mu::erased_fun_type>(unary_minus);
}

double* Postfix::add_name(const char* name, void* postfix) {
  auto& self = *static_cast<Postfix*>(postfix);
  self.names_.emplace_back(name);
  return &self.indices_.emplace_back(self.indices_.size());
}

std::string Postfix::explain(const mu::ParserError& error, const std::string& text) const {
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

}  // namespace isobit
