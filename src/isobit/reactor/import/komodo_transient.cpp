#include <fmt/format.h>

#include <tuple>

#include "isobit/reactor/import/case_tree.hpp"
#include "isobit/reactor/import/komodo_transient.hpp"

namespace isobit::reactor {

std::string KomodoRods::tip(const std::string& steps) const {
  return fmt::format("{} + {} * {}", bottom, step, steps);
}

void read_ejection(KomodoCard& card, const KomodoRods& rods, int groups, Value& tree) {
  constexpr int kFamilies = 6;
  Value moves = Value::table();
  for (std::size_t bank = 0; bank < rods.is_used.size(); ++bank) {
    const std::vector<double> move = card.numbers(3, "a bank's final step, starting time and speed");
    const auto [last, start, speed] = std::tuple{move[0], move[1], move[2]};
    if (start < 0 || speed < 0) card.fail("a bank's starting time and speed cannot be negative");
    if (last < 0 || last > rods.largest_step)
      card.fail(fmt::format("the final step must be from 0 to {}", rods.largest_step));
    if (!rods.is_used[bank] || speed == 0) continue;
    // As formulas, so that they follow a bank's initial step when that is set.
    const std::string name = std::to_string(bank + 1);
    Value times =
        std::vector<Value>{start, fmt::format("{} + abs({} - step_{}) / {}", start, last, name, speed)};
    Value& table = moves[name] = located(Value::table(), card.location());
    table["time"] = std::move(times);
    table["tip"] = std::vector<Value>{rods.tip("step_" + name), rods.tip(fmt::format("{}", last))};
  }
  const std::vector<double> times = card.numbers(4, "the end, the first time step, its end, and the second");
  Value transient = located(Value::table(), card.location());
  transient["end"] = located(times[0], card.location());
  transient["sample"] = located(times[1], card.location());
  if (!moves.keys().empty()) transient["rods"] = std::move(moves);
  Value kinetics = located(Value::table(), card.location());
  for (const auto& [key, count, what] : {std::tuple{"beta", kFamilies, "six delayed fractions"},
                                         {"decay", kFamilies, "six decay constants"},
                                         {"velocity", groups, "the velocity of each group"}}) {
    const std::vector<double> values = card.numbers(count, what);
    kinetics[key] = located(values, card.location());
  }
  tree["kinetics"] = std::move(kinetics);
  tree["transient"] = std::move(transient);
}

}  // namespace isobit::reactor
