#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "isobit/reactor/import/case_tree.hpp"
#include "isobit/reactor/import/citation_zones.hpp"
#include "isobit/reactor/import/decks.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;

// CITATION's current over flux on an extrapolated boundary.
constexpr double kExtrapolated = 0.4692;

double or_default(double value, double fallback) { return value == 0 ? fallback : value; }

// One group of one zone.
struct GroupCard {
  Location location;
  Vector values;  // D, absorption, nu-fission, 1/v and power per flux
  Vector scatter;
};

class CitationImporter {
 public:
  CitationImporter(const std::string& text, const std::string& file) : cards_(text, file) {
    tree_.location = {file, 0};
  }

  Value import() {
    tree_["solver"] = "reactor";
    tree_["geometry"] = Value::table();
    run_["method"] = "finite-difference";
    for (int last = 0, section = 0; section != 999; last = section) {
      section = cards_.integers(1, 3, "a section's number, or 999")[0];
      if (section <= last)
        cards_.fail(fmt::format("a section's number above {:03} or 999 should stand here", last));
      if (section > 3 && shape_location_.line == 0)
        cards_.fail("section 003 is missing; add it before this one");
      read_section(section);
    }
    if (cards_.has_another_case())
      cards_.fail("another case follows this one; put each in a file of its own");
    if (zones_.zones().empty()) cards_.fail("sections 004 and 005 are missing; add them");
    if (chi_.empty()) cards_.fail("section 008 is missing; add the cross sections");
    if (diagonal_ != 0 && !(diagonal_ == 1 && !shape_.radial() && zones_.mirrors_in_diagonal())) {
      throw InputError(
          shape_location_,
          "field 8 of section 003, diagonal symmetry, is supported only where the zones have it already");
    }
    zones_.write(shape_, black_, tree_["geometry"]);
    write_materials();
    tree_["run"] = run_;
    return std::move(tree_);
  }

 private:
  void read_section(int section) {
    switch (section) {
      case 1: return read_control();
      case 3: return read_description();
      case 4: tree_["geometry"].location = cards_.location(); return zones_.read_mesh(cards_, shape_);
      case 5: return zones_.read_regions(cards_);
      case 6: return zones_.read_overlays(cards_);
      case 8: return read_cross_sections();
      case 24: return read_buckling();
      case 26:
        cards_.fail(
            "section 026, a fixed source, is not supported; convert the deck without it and give a material "
            "a source");
      case 28:
        cards_.fail("section 028, a search, is not supported; convert the deck without it and add [search]");
      case 999: return;
      default:
        cards_.fail(fmt::format(
            "section {:03} is not supported, and may change the answer; remove it to run without it",
            section));
    }
  }

  void read_control() {
    const std::vector<int> options = cards_.integers(24, 3, "the options of section 001");
    for (const auto& [field, what] :
         {std::pair{1, "depletion"}, {2, "a restart"}, {10, "a search or a fixed source"}}) {
      if (options[field - 1] != 0)
        cards_.fail(fmt::format("field {} of section 001 asks for {}, which is not supported; set it to 0",
                                field, what));
    }
    if (options[11] > 0) run_["adjoint"] = true;
    for (int card = 0; card < 3; ++card) cards_.next("the four cards of section 001");
  }

  void read_shape(int code) {
    const std::map<int, std::pair<Shape, const char*>> shapes{
        {1, {Shape::kSlab, "slab"}},     {2, {Shape::kCylinder, "cylinder"}},
        {3, {Shape::kSphere, "sphere"}}, {6, {Shape::kXy, "xy"}},
        {7, {Shape::kRz, "rz"}},         {11, {Shape::kXyz, "xyz"}}};
    const std::map<int, const char*> others{{8, "theta-r"},    {9, "hexagonal"},    {10, "triangular"},
                                            {12, "theta-r-z"}, {13, "hexagonal-z"}, {14, "triangular-z"}};
    if (!shapes.contains(code)) {
      cards_.fail(
          fmt::format("geometry {} ({}) in field 5 of section 003 is not supported; 1, 2, 3, 6, 7 and 11 are",
                      code, others.contains(code) ? others.at(code) : "unknown"));
    }
    shape_.shape = shapes.at(code).first;
    shape_location_ = cards_.location();
    tree_["geometry"]["kind"] = shapes.at(code).second;
  }

  // For left, top, right, bottom, front and back: a joint's name, "reflective", or nothing for extrapolated.
  std::vector<std::string> side_kinds(std::span<const int> codes) const {
    std::vector<std::string> kinds(6);
    if (codes[0] == -1) kinds[0] = kinds[2] = "periodic";
    if (codes[2] == 2) kinds[3] = "rotational";
    if (codes[2] == 2 || codes[2] == 3) kinds[2] = "rotational";
    for (std::size_t side = 0; side < kinds.size(); ++side) {
      if (!kinds[side].empty() || codes[side] == 0) continue;
      if (codes[side] != 1)
        cards_.fail(
            fmt::format("boundary {} in field {} of section 003 is not supported", codes[side], side + 11));
      kinds[side] = "reflective";
    }
    return kinds;
  }

  // A negative constant announces a list by group.
  Value read_ratio(double constant, bool is_black) {
    if (constant >= 0) return or_default(constant, kExtrapolated);
    Vector ratios = cards_.reals(static_cast<std::size_t>(std::min(-constant, 1e4)),
                                 "the boundary constants of section 003");
    if (is_black && std::ranges::count(ratios, 0.0) > 0)
      cards_.fail("a zone that is black in only some groups is not supported");
    for (double& ratio : ratios) ratio = or_default(ratio, kExtrapolated);
    return located(ratios, cards_.location());
  }

  void read_description() {
    const std::vector<int> options = cards_.integers(24, 3, "the options of section 003");
    read_shape(options[4]);
    const std::vector<std::string> kinds = side_kinds(std::span(options).subspan(10, 6));
    const bool joined = options[10] == -1 || options[12] > 1;
    diagonal_ = joined ? 0 : options[7];
    black_ = options[16];
    cards_.next("the tolerances of section 003");
    const Vector constants = cards_.reals(6, "the constants of section 003");
    Value boundary = located(Value::table(), shape_location_);
    for (int side = 0; side < 6; ++side) {
      const auto [axis, end] = std::array<std::pair<int, const char*>, 6>{
          {{0, "_min"}, {1, "_max"}, {0, "_max"}, {1, "_min"}, {2, "_min"}, {2, "_max"}}}[side];
      if (axis >= shape_.dimensions()) continue;
      const bool is_listed = kinds[side].empty() || kinds[side] == "reflective";
      const Value ratio = is_listed ? read_ratio(constants[0], false) : Value();
      if (side > 0 || !shape_.radial())
        boundary[shape_.axis_name(axis) + end] = kinds[side].empty() ? ratio : kinds[side];
    }
    if (black_ > 0) boundary["outside"] = read_ratio(constants[1], true);
    tree_["boundary"] = boundary;
    tree_["power"]["watts"] = located(1e6 * or_default(constants[2], 1), cards_.location());
    tree_["power"]["fraction"] = located(or_default(constants[4], 1), cards_.location());
    heat_factor_ = or_default(constants[3], 1);
  }

  void read_cross_sections() {
    const std::vector<int> counts = cards_.integers(6, 3, "the first card of section 008");
    if (counts[0] < 0)
      cards_.fail(
          "the cross sections are in a separate file; paste its section 008 here, with a positive number of "
          "groups");
    if (counts[0] == 0) cards_.fail("section 008 needs the number of groups in columns 1 to 3");
    if (counts[3] != 0 || counts[4] != 0 || counts[5] != 0) {
      cards_.fail(
          "SRAC's second diffusion coefficient, spectra by material and delayed data in section 008 are not "
          "supported");
    }
    groups_ = counts[0];
    while (const int zone = cards_.integers(1, 6, "the cross sections of section 008")[0]) {
      const int group = cards_.integer(6, 6);
      if (group < 1 || group > groups_)
        cards_.fail(fmt::format("the group in columns 7 to 12 must be from 1 to {}", groups_));
      GroupCard card{cards_.location()};
      for (std::size_t field = 1; field < 6; ++field) card.values.push_back(cards_.real(12 * field, 12));
      card.scatter = cards_.reals(groups_, "the scattering of section 008");
      constants_[{zone, group}] = card;
    }
    chi_ = cards_.reals(groups_, "the fission spectrum of section 008");
    chi_location_ = cards_.location();
  }

  void read_buckling() {
    const int option = cards_.integers(1, 3, "the first card of section 024")[0];
    if (option < 1 || option > 3) cards_.fail("the buckling option of section 024 must be 1, 2 or 3");
    if (option == 1) tree_["geometry"]["buckling"] = cards_.real(3, 9);
    if (option == 2) tree_["geometry"]["buckling"] = cards_.reals(groups_, "the bucklings of section 024");
    while (option == 3) {
      const std::vector<int> range = cards_.integers(2, 3, "the zones of section 024");
      if (range[0] == 0) return;
      const Vector values = cards_.reals(groups_, "the bucklings of section 024");
      for (int zone = range[0]; zone <= std::max(range[0], range[1]); ++zone) bucklings_[zone] = values;
    }
  }

  void write_materials() {
    const bool has_heat =
        std::ranges::any_of(constants_, [](const auto& entry) { return entry.second.values[4] != 0; });
    Value materials = located(Value::table(), chi_location_);
    for (const int zone : std::set(zones_.zones().begin(), zones_.zones().end())) {
      if (zone == black_) continue;
      Value& material = materials[std::to_string(zone)];
      for (const char* key : {"diffusion", "absorption", "nu_fission", "kappa_fission", "scatter"})
        material[key] = Value::array();
      for (int group = 1; group <= groups_; ++group) {
        const auto found = constants_.find({zone, group});
        if (found == constants_.end())
          throw InputError(
              chi_location_,
              fmt::format("section 008 has no card for group {} of zone {}; add it", group, zone));
        const auto& [where, values, scatter] = found->second;
        material["diffusion"].push_back(located(values[0], where));
        material["absorption"].push_back(located(values[1], where));
        material["nu_fission"].push_back(located(values[2], where));
        material["kappa_fission"].push_back(located(values[4] * heat_factor_, where));
        material["scatter"].push_back(located(scatter, {where.file, where.line + 1}));
      }
      if (!has_heat) material.erase("kappa_fission");
      material["chi"] = chi_;
      if (bucklings_.contains(zone)) material["buckling"] = bucklings_[zone];
    }
    tree_["material"] = std::move(materials);
  }

  CitationCards cards_;
  Value tree_;
  Value run_;
  Geometry shape_;
  Location shape_location_;
  CitationZones zones_;
  int diagonal_ = 0;
  int black_ = 0;
  int groups_ = 0;
  double heat_factor_ = 1;
  std::map<std::pair<int, int>, GroupCard> constants_;
  std::map<int, Vector> bucklings_;
  Vector chi_;
  Location chi_location_;
};

}  // namespace

Value import_citation(const std::string& text, const std::string& file) {
  return CitationImporter(text, file).import();
}

}  // namespace isobit::reactor
