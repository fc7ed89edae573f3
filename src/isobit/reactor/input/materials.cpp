#include "isobit/reactor/input/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/reactor/import/libraries.hpp"
#include "isobit/reactor/input/constants.hpp"
#include "isobit/reactor/input/families.hpp"

namespace isobit::reactor {
namespace {

constexpr int kMostGroups = 500;

// How far a quantity is from its reference, in the measure that cross sections are linear in.
double departure(const Setting& feedback) {
  feedback.allow_only({"value", "reference", "law"});
  if (feedback.get("law", "linear").choice({"linear", "square-root"}) == 0) {
    return feedback["value"].number() - feedback["reference"].number();
  }
  return std::sqrt(feedback["value"].non_negative()) - std::sqrt(feedback["reference"].non_negative());
}

class Reader {
 public:
  explicit Reader(const Setting& root)
      : root_(root), entries_(root["material"].entries()), libraries_(entries_.size()) {
    if (entries_.empty()) root["material"].fail("is empty; add a table such as [material.fuel]");
    result_.names = names_of(entries_);
    for (std::size_t index = 0; index < entries_.size(); ++index) open(index);
    for (const Setting& feedback : root.section("feedback").entries()) {
      departures_.emplace(feedback.name(), departure(feedback));
    }
    const auto first = lineage(0).find_either("diffusion", "transport").value_or(entries_[0]);
    groups_ = first.is_array() ? static_cast<int>(first.items().size()) : 1;
    if (groups_ < 1 || groups_ > kMostGroups)
      first.fail(fmt::format("must have from 1 to {} groups", kMostGroups));
  }

  Materials read() && {
    std::vector<std::optional<Setting>> replacements;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const Lineage family = lineage(index);
      Constants constants = in_state(family);
      result_.plain.push_back(complete(constants, family));
      const auto rodded = family.find("rodded");
      if (rodded && rodded->is_table()) {
        constants.change(*rodded, 1);
        constants.check(*rodded, true);
      }
      result_.rodded.push_back(rodded ? complete(constants, family) : result_.plain.back());
      result_.takes_rods.push_back(rodded.has_value());
      replacements.push_back(rodded && !rodded->is_table() ? rodded : std::nullopt);
    }
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (const auto& name = replacements[index]) result_.rodded[index] = result_.plain[named_by(*name)];
    }
    share_families();
    return std::move(result_);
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

  Constants in_state(const Lineage& family) const {
    Constants constants(family, groups_);
    if (const auto changes = family.find("change")) {
      for (const Setting& change : changes->entries()) {
        const auto found = departures_.find(change.name());
        if (found == departures_.end())
          change.fail(fmt::format("add [feedback.{}] with a value and a reference", change.name()));
        constants.change(change, found->second);
      }
      constants.check(family.tables[0], false);
    }
    return constants;
  }

  Material complete(const Constants& constants, const Lineage& family) const {
    Material material =
        constants.finish(root_.section("power").get("joules_per_fission", 3.204e-11).positive());
    const Setting buckling = family.find("buckling").value_or(root_["geometry"].get("buckling", 0));
    for (const Setting& item : by_group(buckling, groups_, true)) material.buckling.push_back(item.number());
    material.discontinuity = discontinuity(family);
    read_families(family, root_.section("kinetics"), material);
    return material;
  }

  // The first fuel with the most families stands in for what other materials lack.
  void share_families() {
    Material fuel;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const Material& material = result_.plain[index];
      if (fuel.velocity.empty()) fuel.velocity = material.velocity;
      if (!material.fissions()) continue;
      if (material.decay.empty() && result_.lacks_families.empty()) {
        result_.lacks_families =
            fmt::format("material {} has no {}; add beta and decay to [kinetics] or to the material",
                        entries_[index].name(), material.beta.empty() ? "beta" : "decay");
      }
      if (material.families() <= fuel.families()) continue;
      fuel.beta = material.beta;
      fuel.decay = material.decay;
      fuel.chi_delayed = material.chi_delayed;
    }
    result_.decay = fuel.decay;
    for (Material& material : result_.plain) fill_families(fuel, material);
    for (Material& material : result_.rodded) fill_families(fuel, material);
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

  const Setting& root_;
  std::vector<Setting> entries_;
  std::vector<std::optional<Setting>> libraries_;
  std::map<std::string, double> departures_;
  int groups_ = 0;
  Materials result_;
};

}  // namespace

Materials read_materials(const Setting& root) {
  root.section("kinetics").allow_only({"beta", "decay", "chi_delayed", "velocity"});
  root.section("power").allow_only({"watts", "fraction", "joules_per_fission"});
  return Reader(root).read();
}

}  // namespace isobit::reactor
