#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "isobit/surface/import/kmcos.hpp"

namespace isobit::surface::kmcos {

/// Turns kmcos's expressions into formulas, and gathers the parameters and constants that they use.
class Formulas {
 public:
  explicit Formulas(const Document& document);

  /// A process's rate. The names of the bystander counts that it uses are added to `counts`.
  std::string rate_of(const Process& process, std::set<std::string>& counts);

  /// Adds `parameters`, `chemical_potential` and what those need to a case.
  void write(Value& tree) const;

 private:
  /// How tightly an expression holds together when it stands beside an operator.
  enum class Binding : std::uint8_t { kSum, kProduct, kPower, kAtom };

  struct Translation {
    std::string text;
    Binding binding = Binding::kAtom;
    bool needs_potential = false;
  };

  static void require_whole(Binding binding, const std::vector<std::string>& tokens, std::size_t index,
                            const Location& where);
  Translation translate(const Text& expression, const Process* process, std::set<std::string>* counts);
  Translation named(const std::string& name, const Location& where);
  Translation parameter(const std::string& name, const Location& where);
  void add_potential(const std::string& name, const Location& where);

  std::map<std::string, const Text*> given_;
  std::map<std::string, Translation> translated_;
  int depth_ = 0;
  Value parameters_ = Value::table();
  Value potentials_ = Value::table();
  Value cautions_ = Value::array();
};

}  // namespace isobit::surface::kmcos
