#include "isobit/reactor/import/komodo_materials.hpp"

#include <algorithm>

#include "isobit/reactor/import/case_tree.hpp"

namespace isobit::reactor {

KomodoMaterials::KomodoMaterials(KomodoCard& card) {
  const std::vector<int> counts =
      card.integers(2, "the numbers of groups and of materials", 1, kLargestKomodoCount);
  groups_ = counts[0];
  count_ = counts[1];
  tables_.location = card.location();
  for (int number = 1; number <= count_; ++number) {
    const Value& table = tables_[std::to_string(number)] =
        read_constants(card, {"transport", "absorption", "nu_fission", "fission", "chi"});
    for (const Value& weight : table.at("fission").items())
      largest_weight_ = std::max(largest_weight_, weight.number());
  }
  for (int index = 0; index < count_; ++index) name_power_column(tables_.item(index));
}

// One line for each group. An empty key skips its column.
Value KomodoMaterials::read_constants(KomodoCard& card, const std::vector<std::string>& keys) const {
  Value table;
  for (int g = 0; g < groups_; ++g) {
    const std::vector<double> row =
        card.numbers(keys.size() + groups_, "one group's cross sections and scattering");
    if (g == 0) table.location = card.location();
    for (std::size_t column = 0; column <= keys.size(); ++column) {
      Value& list = table[column < keys.size() ? keys[column] : "scatter"];
      if (g == 0) list = Value::array();
      list.push_back(located(
          column < keys.size() ? Value(row[column]) : std::vector<double>(row.begin() + column, row.end()),
          card.location()));
    }
  }
  return table;
}

// The fourth column weights the power. Decks hold either the fission cross section there, or its heat in
// J/cm.
void KomodoMaterials::name_power_column(Value& table) const {
  Value column = table.at("fission");
  table.erase("fission");
  if (largest_weight_ > 0) table[largest_weight_ < 1e-8 ? "kappa_fission" : "fission"] = std::move(column);
}

void KomodoMaterials::read_changes(KomodoCard& card, const std::string& quantity) {
  for (int index = 0; index < count_; ++index) {
    Value table = read_constants(card, {"transport", "absorption", "nu_fission", "fission"});
    name_power_column(table);
    Value& material = tables_.item(index);
    (quantity.empty() ? material["rodded"] : material["change"][quantity]) = std::move(table);
  }
}

void KomodoMaterials::read_factors(KomodoCard& card) {
  for (int index = 0; index < count_; ++index) {
    Value& factors = tables_.item(index)["discontinuity"];
    for (const char* face : kKomodoFaces) factors[face] = Value::array();
    for (int g = 0; g < groups_; ++g) {
      const std::vector<double> row = card.numbers(6, "six discontinuity factors");
      for (int face = 0; face < 6; ++face)
        factors[kKomodoFaces[face]].push_back(located(row[face], card.location()));
    }
  }
}

}  // namespace isobit::reactor
