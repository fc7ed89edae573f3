#include <fmt/format.h>

#include <algorithm>

#include "isobit/formula/suggestion.hpp"
#include "isobit/reactor/import/case_tree.hpp"
#include "isobit/reactor/import/decks.hpp"
#include "isobit/reactor/import/komodo_materials.hpp"
#include "isobit/reactor/import/komodo_regions.hpp"
#include "isobit/reactor/import/komodo_transient.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;

class KomodoImporter {
 public:
  KomodoImporter(const std::string& text, const std::string& file)
      : file_(file),
        cards_(checked(read_komodo_cards(text, file))),
        mode_(read_mode()),
        tree_(empty_case()),
        materials_(need("XSEC")),
        regions_(need("GEOM"), materials_.count(), tree_) {}

  Value import() {
    if (KomodoCard* card = find("ADF")) {
      materials_.read_factors(*card);
      regions_.read_rotations(*card);
    }
    if (mode_ == "FIXEDSRC") regions_.read_sources(need("ESRC"), materials_.groups());
    if (KomodoCard* card = find("CROD")) read_rods(*card);
    if (mode_ == "BCSEARCH") read_boron_search();
    for (const auto& [name, quantity] : {std::pair{"BCON", "boron"},
                                         {"FTEM", "fuel_temperature"},
                                         {"MTEM", "moderator_temperature"},
                                         {"CDEN", "coolant_density"}}) {
      KomodoCard* card = find(name);
      if (card == nullptr || card->at_end()) continue;
      if (tree_["parameters"].find(quantity) != nullptr) continue;
      const Vector state = card->numbers(2, "the actual and the reference value");
      read_feedback(*card, quantity, state[0], state[1]);
    }
    regions_.write_maps(tree_["geometry"], materials_.tables());
    tree_["material"] = std::move(materials_.tables());
    if (mode_ == "RODEJECT") {
      need("CROD");
      read_ejection(need("EJCT"), rods_, materials_.groups(), tree_);
    }
    if (tree_["parameters"].keys().empty()) tree_.erase("parameters");
    tree_["run"]["method"] = read_method();
    if (mode_ == "ADJOINT") tree_["run"]["adjoint"] = true;
    return std::move(tree_);
  }

 private:
  KomodoCard* find(std::string_view name) {
    const auto found = cards_.find(name);
    return found == cards_.end() ? nullptr : &found->second;
  }

  KomodoCard& need(const char* name) {
    if (find(name) == nullptr)
      throw InputError({file_, 0}, fmt::format("this KOMODO deck needs a %{} card; add it", name));
    return *find(name);
  }

  Value empty_case() const {
    Value tree;
    tree["solver"] = "reactor";
    tree.location = {file_, 0};
    tree["parameters"] = Value::table();
    return tree;
  }

  static KomodoCards checked(KomodoCards cards) {
    // The last rows only steer KOMODO's iteration or output.
    const std::vector<std::string> known{"MODE", "XSEC", "GEOM", "KERN", "ADF",  "ESRC", "CROD",
                                         "CBCS", "BCON", "FTEM", "MTEM", "CDEN", "EJCT", "CASE",
                                         "ITER", "PRNT", "OUTP", "VTK",  "HDF5", "THET", "EXTR"};
    for (const auto& [name, card] : cards) {
      if (name == "THER")
        card.fail(
            "thermal-hydraulic feedback is not supported; remove the card to solve at the stated "
            "temperatures");
      if (name == "XTAB") card.fail("tabulated cross sections are not supported; give them in %XSEC");
      if (std::ranges::count(known, name) == 0) card.fail("unknown card; " + suggestion(name, known));
    }
    return cards;
  }

  std::string read_mode() {
    KomodoCard& card = need("MODE");
    std::string mode = card.word("the mode");
    const std::vector<std::string> known{"FORWARD", "ADJOINT", "FIXEDSRC", "BCSEARCH", "RODEJECT"};
    if (std::ranges::count(known, mode) == 0)
      card.fail(fmt::format("{} is not a mode; {}", mode, suggestion(mode, known)));
    return mode;
  }

  const char* read_method() {
    KomodoCard* card = find("KERN");
    const std::string kernel = card != nullptr ? card->word("the kernel") : "SANM";
    if (kernel != "FDM" && kernel != "SANM" && kernel != "PNM")
      card->fail(kernel + " is not a kernel; use FDM, PNM or SANM");
    return kernel == "FDM" ? "finite-difference" : "nodal";
  }

  void read_rods(KomodoCard& card) {
    const Vector counts = card.numbers(2, "the number of banks and the largest step");
    if (!(counts[0] >= 1 && counts[0] <= kLargestKomodoCount))
      card.fail("the number of banks must be 1 or more");
    const int banks = static_cast<int>(counts[0]);
    const Vector scale = card.numbers(2, "the height of step 0 and the size of a step");
    rods_ = {scale[0], scale[1], counts[1]};
    const Vector steps = card.numbers(banks, "the step of each bank");
    Value rods = located(Value::table(), card.location());
    const std::vector<int> map = regions_.read_plane(card, "a row of banks", banks);
    std::vector<std::string> names;
    names.reserve(map.size());
    for (const int bank : map) names.push_back(bank == 0 ? "." : std::to_string(bank));
    rods["map"] = map_text(names, regions_.columns());
    for (int bank = 1; bank <= banks; ++bank) {
      rods_.is_used.push_back(std::ranges::count(map, bank) > 0);
      if (!rods_.is_used.back()) continue;
      const std::string parameter = fmt::format("step_{}", bank);
      tree_["parameters"][parameter] = steps[bank - 1];
      Value& table = rods["bank"][std::to_string(bank)];
      table["tip"] = rods_.tip(parameter);
      table["travel"] = Vector{scale[0], scale[0] + scale[1] * counts[1]};
    }
    materials_.read_changes(card);
    if (rods.find("bank") != nullptr) tree_["rods"] = std::move(rods);
  }

  void read_feedback(KomodoCard& card, const std::string& quantity, double value, double reference) {
    tree_["parameters"][quantity] = located(value, card.location());
    Value& feedback = tree_["feedback"][quantity] = located(Value::table(), card.location());
    feedback["value"] = quantity;
    feedback["reference"] = reference;
    if (quantity == "fuel_temperature") feedback["law"] = "square-root";
    materials_.read_changes(card, quantity);
  }

  void read_boron_search() {
    KomodoCard& card = need("CBCS");
    const double reference = card.numbers(1, "the reference boron")[0];
    Value& search = tree_["search"] = located(Value::table(), card.location());
    search["parameter"] = "boron";
    search["range"] = std::vector{0, 3000};
    read_feedback(card, "boron", reference, reference);
  }

  std::string file_;
  KomodoCards cards_;
  std::string mode_;
  Value tree_;
  KomodoMaterials materials_;
  KomodoRegions regions_;
  KomodoRods rods_;
};

}  // namespace

Value import_komodo(const std::string& text, const std::string& file) {
  return KomodoImporter(text, file).import();
}

}  // namespace isobit::reactor
