#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "isobit/formula/suggestion.hpp"
#include "isobit/reactor/import/case_tree.hpp"
#include "isobit/reactor/import/decks.hpp"
#include "isobit/reactor/import/komodo_cards.hpp"
#include "isobit/reactor/import/komodo_transient.hpp"
#include "isobit/reactor/mesh/catalogue.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;

constexpr int kLargestCount = 100'000;
// In the order of a deck: east, west, north, south, bottom, top.
constexpr std::array kFaceNames{"x_max", "x_min", "y_max", "y_min", "z_min", "z_max"};

struct Region {
  int material = 0;
  int quarter_turns = 0;
  Vector source;
};

class Importer {
 public:
  Importer(const std::string& text, const std::string& file)
      : file_(file), cards_(read_komodo_cards(text, file)) {}

  Value import() {
    check_cards();
    tree_["solver"] = "reactor";
    tree_.location = {file_, 0};
    const std::string mode = read_mode();
    tree_["parameters"] = Value::table();
    read_geometry(need("GEOM"), read_cross_sections(need("XSEC")));
    if (KomodoCard* card = find("ADF")) read_factors(*card);
    if (mode == "FIXEDSRC") read_sources(need("ESRC"));
    if (KomodoCard* card = find("CROD")) read_rods(*card);
    if (mode == "BCSEARCH") read_boron_search();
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
    write_maps();
    tree_["material"] = std::move(materials_);
    if (mode == "RODEJECT") {
      need("CROD");
      read_ejection(need("EJCT"), rods_, groups_, tree_);
    }
    if (tree_["parameters"].keys().empty()) tree_.erase("parameters");
    tree_["run"]["method"] = read_method();
    if (mode == "ADJOINT") tree_["run"]["adjoint"] = true;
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

  void check_cards() const {
    // The last rows only steer KOMODO's iteration or output.
    const std::vector<std::string> known{"MODE", "XSEC", "GEOM", "KERN", "ADF",  "ESRC", "CROD",
                                         "CBCS", "BCON", "FTEM", "MTEM", "CDEN", "EJCT", "CASE",
                                         "ITER", "PRNT", "OUTP", "VTK",  "HDF5", "THET", "EXTR"};
    for (const auto& [name, card] : cards_) {
      if (name == "THER")
        card.fail(
            "thermal-hydraulic feedback is not supported; remove the card to solve at the stated "
            "temperatures");
      if (name == "XTAB") card.fail("tabulated cross sections are not supported; give them in %XSEC");
      if (std::ranges::count(known, name) == 0) card.fail("unknown card; " + suggestion(name, known));
    }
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

  // One line for each group. An empty key skips its column.
  Value read_constants(KomodoCard& card, const std::vector<std::string>& keys) const {
    Value table;
    for (int g = 0; g < groups_; ++g) {
      const Vector row = card.numbers(keys.size() + groups_, "one group's cross sections and scattering");
      if (g == 0) table.location = card.location();
      for (std::size_t column = 0; column <= keys.size(); ++column) {
        Value& list = table[column < keys.size() ? keys[column] : "scatter"];
        if (g == 0) list = Value::array();
        list.push_back(
            located(column < keys.size() ? Value(row[column]) : Vector(row.begin() + column, row.end()),
                    card.location()));
      }
    }
    return table;
  }

  // The fourth column weights the power. Decks hold either the fission cross section there, or its heat in
  // J/cm.
  void name_power_column(Value& table) const {
    Value column = table.at("fission");
    table.erase("fission");
    if (largest_weight_ > 0) table[largest_weight_ < 1e-8 ? "kappa_fission" : "fission"] = std::move(column);
  }

  int read_cross_sections(KomodoCard& card) {
    const std::vector<int> counts =
        card.integers(2, "the numbers of groups and of materials", 1, kLargestCount);
    groups_ = counts[0];
    material_count_ = counts[1];
    materials_.location = card.location();
    for (int number = 1; number <= material_count_; ++number) {
      const Value& table = materials_[std::to_string(number)] =
          read_constants(card, {"transport", "absorption", "nu_fission", "fission", "chi"});
      for (const Value& weight : table.at("fission").items())
        largest_weight_ = std::max(largest_weight_, weight.number());
    }
    for (int index = 0; index < material_count_; ++index) name_power_column(materials_.item(index));
    return material_count_;
  }

  Value read_changes(KomodoCard& card) const {
    Value table = read_constants(card, {"transport", "absorption", "nu_fission", "fission"});
    name_power_column(table);
    return table;
  }

  std::vector<int> read_plane(KomodoCard& card, const char* what, int highest) const {
    std::vector<int> plane;
    for (int row = 0; row < size_[1]; ++row) {
      const std::vector<int> values = card.integers(size_[0], what, 0, highest);
      plane.insert(plane.end(), values.begin(), values.end());
    }
    return plane;
  }

  void read_geometry(KomodoCard& card, int materials) {
    size_ = card.integers(3, "nx, ny and nz", 1, kLargestCount);
    if (1.0 * size_[0] * size_[1] * size_[2] > 1e7) card.fail("has more than 1e7 regions; join some");
    Value geometry = located(Value::table(), card.location());
    geometry["kind"] = "xyz";
    Value cells;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string name(1, "xyz"[axis]);
      const Vector widths = card.numbers(size_[axis], "the widths along an axis");
      geometry[name] = located(widths, card.location());
      cells[name] = card.integers(size_[axis], "the cells in each width", 1, 1'000'000'000);
    }
    geometry["cells"] = located(cells, card.location());
    const int count = card.integers(1, "the number of plane maps", 1, kLargestCount)[0];
    const std::vector<int> stack = card.integers(size_[2], "the map of each layer", 1, count);
    std::vector<std::vector<int>> planes(count);
    for (std::vector<int>& plane : planes) plane = read_plane(card, "a row of materials", materials);
    for (const int plane : stack) {
      for (const int material : planes[plane - 1]) regions_.push_back({material});
    }
    tree_["geometry"] = std::move(geometry);
    const std::vector<int> conditions = card.integers(6, "the boundary conditions", 0, 2);
    Value& boundary = tree_["boundary"] = located(Value::table(), card.location());
    for (int face = 0; face < 6; ++face)
      boundary[kFaceNames[face]] = std::array{"zero-flux", "vacuum", "reflective"}[conditions[face]];
    boundary["outside"] = "as-faced";
  }

  // Counted from 1, and y from the south.
  Region& region(const KomodoCard& card, int x, int y, int z) {
    if (x > size_[0] || y > size_[1] || z > size_[2])
      card.fail(fmt::format("({}, {}, {}) is outside the geometry", x, y, z));
    return regions_[((z - 1) * size_[1] + size_[1] - y) * size_[0] + x - 1];
  }

  void read_factors(KomodoCard& card) {
    for (int index = 0; index < material_count_; ++index) {
      Value& factors = materials_.item(index)["discontinuity"];
      for (const char* face : kFaceNames) factors[face] = Value::array();
      for (int g = 0; g < groups_; ++g) {
        const Vector row = card.numbers(6, "six discontinuity factors");
        for (int face = 0; face < 6; ++face)
          factors[kFaceNames[face]].push_back(located(row[face], card.location()));
      }
    }
    while (const int turns = card.at_end() ? 0 : card.integers(1, "a rotation, or 0", 0, 3)[0]) {
      while (true) {
        const std::vector<int> box = card.integers(6, "x1 x2 y1 y2 z1 z2, or six zeros", 0, kLargestCount);
        if (std::ranges::min(box) == 0) break;
        if (box[0] > box[1] || box[2] > box[3] || box[4] > box[5]) card.fail("a range ends before it starts");
        turn(card, box, turns);
      }
    }
  }

  void turn(const KomodoCard& card, const std::vector<int>& box, int turns) {
    for (int z = box[4]; z <= box[5]; ++z) {
      for (int y = box[2]; y <= box[3]; ++y) {
        for (int x = box[0]; x <= box[1]; ++x) region(card, x, y, z).quarter_turns += turns;
      }
    }
  }

  void read_sources(KomodoCard& card) {
    for (int left = card.integers(1, "the number of sources", 1, kLargestCount)[0]; left > 0; --left) {
      const double density = card.numbers(1, "a source's density")[0];
      if (density <= 0) card.fail("a source's density must be greater than 0");
      source_location_ = card.location();
      const Vector spectrum = card.numbers(groups_, "a source's spectrum");
      while (const int z = card.integers(1, "a source's layer, or 0", 0, size_[2])[0]) {
        while (true) {
          const std::vector<int> place =
              card.integers(2, "a source's x and y, or two zeros", 0, kLargestCount);
          if (std::ranges::min(place) == 0) break;
          Region& target = region(card, place[0], place[1], z);
          if (target.material == 0) card.fail("this source is outside the core");
          target.source.resize(groups_);
          for (int g = 0; g < groups_; ++g) target.source[g] += density * spectrum[g];
        }
      }
    }
  }

  void read_rods(KomodoCard& card) {
    const Vector counts = card.numbers(2, "the number of banks and the largest step");
    if (!(counts[0] >= 1 && counts[0] <= kLargestCount)) card.fail("the number of banks must be 1 or more");
    const int banks = static_cast<int>(counts[0]);
    const Vector scale = card.numbers(2, "the height of step 0 and the size of a step");
    rods_ = {scale[0], scale[1], counts[1]};
    const Vector steps = card.numbers(banks, "the step of each bank");
    Value rods = located(Value::table(), card.location());
    const std::vector<int> map = read_plane(card, "a row of banks", banks);
    std::vector<std::string> names;
    names.reserve(map.size());
    for (const int bank : map) names.push_back(bank == 0 ? "." : std::to_string(bank));
    rods["map"] = map_text(names, size_[0]);
    for (int bank = 1; bank <= banks; ++bank) {
      rods_.is_used.push_back(std::ranges::count(map, bank) > 0);
      if (!rods_.is_used.back()) continue;
      const std::string parameter = fmt::format("step_{}", bank);
      tree_["parameters"][parameter] = steps[bank - 1];
      Value& table = rods["bank"][std::to_string(bank)];
      table["tip"] = rods_.tip(parameter);
      table["travel"] = Vector{scale[0], scale[0] + scale[1] * counts[1]};
    }
    for (int index = 0; index < material_count_; ++index)
      materials_.item(index)["rodded"] = read_changes(card);
    if (rods.find("bank") != nullptr) tree_["rods"] = std::move(rods);
  }

  void read_feedback(KomodoCard& card, const std::string& quantity, double value, double reference) {
    tree_["parameters"][quantity] = located(value, card.location());
    Value& feedback = tree_["feedback"][quantity] = located(Value::table(), card.location());
    feedback["value"] = quantity;
    feedback["reference"] = reference;
    if (quantity == "fuel_temperature") feedback["law"] = "square-root";
    for (int index = 0; index < material_count_; ++index)
      materials_.item(index)["change"][quantity] = read_changes(card);
  }

  void read_boron_search() {
    KomodoCard& card = need("CBCS");
    const double reference = card.numbers(1, "the reference boron")[0];
    Value& search = tree_["search"] = located(Value::table(), card.location());
    search["parameter"] = "boron";
    search["range"] = std::vector{0, 3000};
    read_feedback(card, "boron", reference, reference);
  }

  // A region that is turned or holds a source gets a material of its own, like the one that it had.
  std::string name_of(const Region& region) {
    if (region.material == 0) return ".";
    const std::string plain = std::to_string(region.material);
    const int degrees = region.quarter_turns % 4 * 90;
    std::string name = plain + (degrees > 0 ? fmt::format("r{}", degrees) : "");
    if (!region.source.empty()) name += fmt::format("s{}", sources_.number(region.source, [] {}) + 1);
    if (name == plain || materials_.find(name) != nullptr) return name;
    Value& material = materials_[name];
    material["like"] = plain;
    if (degrees > 0) material["rotation"] = degrees;
    if (!region.source.empty()) material["source"] = located(region.source, source_location_);
    return name;
  }

  void write_maps() {
    std::vector<std::vector<std::string>> layers(size_[2]);
    for (std::size_t index = 0; index < regions_.size(); ++index) {
      layers[index / (regions_.size() / layers.size())].push_back(name_of(regions_[index]));
    }
    set_maps(layers, size_[0], tree_["geometry"]);
  }

  std::string file_;
  KomodoCards cards_;
  Value tree_;
  Value materials_;
  int groups_ = 0;
  int material_count_ = 0;
  double largest_weight_ = 0;
  std::vector<int> size_;
  std::vector<Region> regions_;  // by layer, and then from the north
  KomodoRods rods_;
  Catalogue<Vector> sources_;
  Location source_location_;
};

}  // namespace

Value import_komodo(const std::string& text, const std::string& file) {
  return Importer(text, file).import();
}

}  // namespace isobit::reactor
