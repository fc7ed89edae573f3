#pragma once

#include <muParser.h>

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "isobit/formula/operation.hpp"

namespace isobit {

/// A text in postfix order, with the names that it uses.
class Postfix {
 public:
  /// What a call's token has as its user data.
  struct Function {
    const char* name;
    Operation operation;
  };

  /// Valid until this thread's next call. Throws InputError.
  static const Postfix& of(const std::string& text);

  explicit Postfix(std::string text);
  Postfix(const Postfix&) = delete;
  Postfix& operator=(const Postfix&) = delete;

  std::span<const mu::SToken> tokens() const { return tokens_; }
  const std::vector<std::string>& names() const { return names_; }
  const std::string& name(const mu::SToken& variable) const {
    return names_[static_cast<std::size_t>(*variable.Val.ptr)];
  }
  /// Of a call without a Function, which is of a sign.
  static bool negates(const mu::SToken& call);

 private:
  static double* add_name(const char* name, void* postfix);
  std::string explain(const mu::ParserError& error, const std::string& text) const;

  std::vector<mu::SToken> tokens_;
  std::vector<std::string> names_;
  /// Each variable's value is the index of its name.
  std::deque<double> indices_;
};

}  // namespace isobit
