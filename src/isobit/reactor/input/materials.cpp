#include "isobit/reactor/input/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/reactor/import/libraries.hpp"
#include "isobit/reactor/input/constants.hpp"
#include "isobit/reactor/input/families.hpp"
#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {
namespace {

using Departures = std::map<std::string, double>;

// How far a quantity is from its reference, in the measure that cross sections are linear in.
double departure(const Setting& feedback, double value) {
  if (!has_square_root_law(feedback)) return value - feedback["reference"].number();
  return std::sqrt(value) - std::sqrt(feedback["reference"].non_negative());
}

}  // namespace

class MaterialReader {
 public:
  explicit MaterialReader(const Setting& root)
      : root_(root), entries_(root["material"].entries()), libraries_(entries_.size()) {
    if (entries_.empty()) root["material"].fail("is empty; add a table such as [material.fuel]");
    result_.names = names_of(entries_);
    for (std::size_t index = 0; index < entries_.size(); ++index) open(index);
    for (const Setting& feedback : root.section("feedback").entries()) {
      feedback.allow_only({"value", "reference", "law"});
      const Setting value = feedback["value"];
      departures_[feedback.name()] =
          departure(feedback, has_square_root_law(feedback) ? value.non_negative() : value.number());
    }
    const auto first = lineage(0).find_either("diffusion", "transport").value_or(entries_[0]);
    groups_ = first.is_array() ? static_cast<int>(first.items().size()) : 1;
    if (groups_ < 1 || groups_ > kMostGroups)
      first.fail(fmt::format("must have from 1 to {} groups", kMostGroups));
    result_.set.plain.resize(entries_.size());
    result_.set.rodded.resize(entries_.size());
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      build(index, departures_, std::nullopt, result_.set);
      const auto rodded = lineage(index).find("rodded");
      result_.takes_rods.push_back(rodded.has_value());
      replacements_.push_back(rodded && !rodded->is_table() ? named_by(*rodded) : kNone);
    }
    find_stand_in();
    finish(result_.set);
  }

  const Materials& result() const { return result_; }

  std::vector<std::size_t> followers(const std::vector<std::string>& quantities) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const auto changes = lineage(index).find("change");
      if (changes && std::ranges::any_of(quantities, [&](const auto& name) { return changes->has(name); }))
        indices.push_back(index);
    }
    return indices;
  }

  MaterialSet raised(const std::string& quantity) const {
    MaterialSet set = result_.set;
    for (const std::size_t index : followers({quantity})) build(index, departures_, quantity, set);
    finish(set);
    return set;
  }

  void set_quantities(const std::vector<std::string>& names, const std::vector<double>& values,
                      const std::vector<std::size_t>& indices, MaterialSet& set) const {
    Departures departures = departures_;
    for (std::size_t i = 0; i < names.size(); ++i)
      departures[names[i]] = departure(root_["feedback"][names[i]], values[i]);
    for (const std::size_t index : indices) build(index, departures, std::nullopt, set);
    finish(set);
  }

 private:
  void open(std::size_t index) {
    const Setting& entry = entries_[index];
    entry.allow_only({"name",          "diffusion", "transport",   "absorption",    "nu_fission", "fission",
                      "kappa_fission", "chi",       "chi_delayed", "beta",          "decay",      "velocity",
                      "scatter",       "buckling",  "source",      "discontinuity", "rotation",   "rodded",
                      "change",        "like",      "openmc",      "serpent"});
    if (const auto name = entry.find("name")) name->text();
    if (entry.has("like") + entry.has("openmc") + entry.has("serpent") > 1)
      entry.fail("give only one of like, openmc and serpent");
    if (entry.has("openmc"))
      libraries_[index] = entry.get("library", read_openmc(entry["openmc"], result_.notes));
    if (entry.has("serpent")) libraries_[index] = entry.get("library", read_serpent(entry["serpent"]));
  }

  int named_by(const Setting& name) const {
    const bool is_integer = name.value().kind() == Value::Kind::kInteger;
    return number_of(result_.names, is_integer ? std::to_string(name.integer()) : name.text(), "material",
                     name);
  }

  Lineage lineage(std::size_t index) const {
    Lineage family{{entries_[index]}};
    while (const auto like = entries_[index].find("like")) {
      if (family.tables.size() > std::min<std::size_t>(entries_.size(), 100))
        like->fail("leads round in a circle; give one of these materials its own constants");
      index = named_by(*like);
      family.tables.push_back(entries_[index]);
    }
    if (const auto& library = libraries_[index]) {
      family.library = family.tables.size();
      family.tables.push_back(*library);
    }
    return family;
  }

  Constants in_state(const Lineage& family, const Departures& departures) const {
    Constants constants(family, groups_,
                        root_.section("power").get("joules_per_fission", 3.204e-11).positive());
    if (const auto changes = family.find("change")) {
      for (const Setting& change : changes->entries()) {
        const auto found = departures.find(change.name());
        if (found == departures.end())
          change.fail(fmt::format("add [feedback.{}] with a value and a reference", change.name()));
        constants.change(change, found->second);
      }
      constants.check(family.tables[0], false);
    }
    return constants;
  }

  Material complete(const Constants& constants, const Lineage& family) const {
    Material material = constants.finish();
    const Setting buckling = family.find("buckling").value_or(root_["geometry"].get("buckling", 0));
    for (const Setting& item : by_group(buckling, groups_, true)) material.buckling.push_back(item.number());
    material.discontinuity = discontinuity(family);
    read_families(family, root_.section("kinetics"), material);
    return material;
  }

  void build(std::size_t index, const Departures& departures, const std::optional<std::string>& raised,
             MaterialSet& set) const {
    const Lineage family = lineage(index);
    const auto completed = [&](Constants constants) {
      if (const auto changes = family.find("change"); changes && raised)
        constants.change((*changes)[*raised], 1);
      return complete(constants, family);
    };
    Constants constants = in_state(family, departures);
    set.plain[index] = completed(constants);
    if (set.rodded.empty()) return;
    const auto rodded = family.find("rodded");
    if (rodded && rodded->is_table()) {
      constants.change(*rodded, 1);
      constants.check(*rodded, true);
    }
    set.rodded[index] = rodded ? completed(constants) : set.plain[index];
  }

  void finish(MaterialSet& set) const {
    for (Material& material : set.plain) fill_families(stand_in_, material);
    for (std::size_t index = 0; index < set.rodded.size(); ++index) {
      if (replacements_[index] != kNone) set.rodded[index] = set.plain[replacements_[index]];
      fill_families(stand_in_, set.rodded[index]);
    }
  }

  // The first fuel with the most families stands in for what other materials lack.
  void find_stand_in() {
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const Material& material = result_.set.plain[index];
      const auto lacks = [&](const char* key, const char* keys, std::string& message) {
        if (!message.empty()) return;
        message = fmt::format("material {} has no {}; add {} to [kinetics] or to the material",
                              entries_[index].name(), key, keys);
      };
      if (!material.fissions()) continue;
      if (material.beta.empty()) result_.has_beta = false;
      if (material.velocity.empty()) lacks("velocity", "it", result_.lacks_velocity);
      if (material.decay.empty())
        lacks(material.beta.empty() ? "beta" : "decay", "beta and decay", result_.lacks_families);
      if (stand_in_.velocity.empty()) stand_in_.velocity = material.velocity;
      if (material.families() <= stand_in_.families()) continue;
      stand_in_.beta = material.beta;
      stand_in_.decay = material.decay;
      stand_in_.chi_delayed = material.chi_delayed;
    }
    result_.decay = stand_in_.decay;
  }

  std::vector<double> discontinuity(const Lineage& family) const {
    std::vector<double> factors(static_cast<std::size_t>(kFaces) * groups_, 1);
    const auto given = family.find("discontinuity");
    if (!given) return factors;
    const std::vector<std::string> faces{"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};
    if (given->is_table()) given->allow_only(faces);
    std::int64_t quarters = 0;
    for (const Setting& table : family.tables) {
      const Setting rotation = table.get("rotation", 0);
      if (rotation.integer(-360, 360) % 90 != 0) rotation.fail("must be 0, 90, 180 or 270 degrees");
      quarters += rotation.integer() / 90 + 4;
      if (table.has("discontinuity")) break;
    }
    for (int face = 0; face < kFaces; ++face) {
      const auto values = given->is_table() ? given->find(faces[face]) : given;
      if (!values || (!given->is_table() && face >= 4)) continue;
      int turned = face;
      // Anticlockwise, east becomes north and north becomes west.
      for (int turn = 0; turn < quarters % 4; ++turn) turned = std::array{2, 3, 1, 0, 4, 5}[turned];
      const std::vector<Setting> items = by_group(*values, groups_);
      for (int g = 0; g < groups_; ++g) factors[turned * groups_ + g] = items[g].positive();
    }
    return factors;
  }

  Setting root_;
  std::vector<Setting> entries_;
  std::vector<std::optional<Setting>> libraries_;
  Departures departures_;
  int groups_ = 0;
  /// By material: the one that takes its place where there is a rod, or kNone.
  std::vector<int> replacements_;
  Material stand_in_;
  Materials result_;
};

bool Materials::follows(const std::string& quantity) const { return !reader->followers({quantity}).empty(); }

MaterialSet Materials::raised(const std::string& quantity) const { return reader->raised(quantity); }

std::function<void(const std::vector<double>&, MaterialSet&)> Materials::setter(
    std::vector<std::string> quantities) const {
  const std::vector<std::size_t> indices = reader->followers(quantities);
  return [source = reader, names = std::move(quantities), indices](const std::vector<double>& values,
                                                                   MaterialSet& set) {
    source->set_quantities(names, values, indices, set);
  };
}

Materials read_materials(const Setting& root) {
  root.section("kinetics").allow_only({"beta", "decay", "chi_delayed", "velocity"});
  root.section("power").allow_only({"watts", "fraction", "joules_per_fission"});
  const auto reader = std::make_shared<const MaterialReader>(root);
  Materials materials = reader->result();
  materials.reader = reader;
  return materials;
}

bool has_square_root_law(const Setting& feedback) {
  return feedback.get("law", "linear").choice({"linear", "square-root"}) == 1;
}

}  // namespace isobit::reactor
