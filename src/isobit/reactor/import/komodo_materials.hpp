#pragma once

#include <string>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/reactor/import/komodo_cards.hpp"

namespace isobit::reactor {

/// The numbered materials of a KOMODO deck, as a case's [material].
class KomodoMaterials {
 public:
  /// Reads %XSEC.
  explicit KomodoMaterials(KomodoCard& card);

  int groups() const { return groups_; }
  int count() const { return count_; }
  Value& tables() { return tables_; }

  /// Reads how each material changes with a quantity, or with a rod if none is named.
  void read_changes(KomodoCard& card, const std::string& quantity = {});
  /// Reads the first part of %ADF.
  void read_factors(KomodoCard& card);

 private:
  Value read_constants(KomodoCard& card, const std::vector<std::string>& keys) const;
  void name_power_column(Value& table) const;

  Value tables_;
  int groups_ = 0;
  int count_ = 0;
  double largest_weight_ = 0;
};

}  // namespace isobit::reactor
