#include "isobit/reactor/kinetics/changing_core.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/reactor/solve/finite_differences.hpp"

namespace isobit::reactor {
namespace {

// Adds a multiple of the reactions of one material less those of another.
void add_difference(const Material& a, const Material& b, double amount, double* reactions) {
  const int groups = a.groups();
  for (int g = 0; g < groups; ++g) {
    for (int to = 0; to < groups; ++to) {
      reactions[g * groups + to] +=
          amount * (to == g ? a.removal(g) - b.removal(g) : a.scatter(g, to) - b.scatter(g, to));
    }
    reactions[groups * groups + g] += amount * (a.nu_fission[g] - b.nu_fission[g]);
    reactions[(groups + 1) * groups + g] += amount * (a.heat[g] - b.heat[g]);
  }
}

void fill_families(const Material& material, const std::vector<double>& decay, double rate, bool flows,
                   const Properties& table) {
  for (int g = 0; g < table.groups; ++g) {
    table.slowness()[g] = 1 / material.velocity[g];
    table.heat()[g] = material.heat[g];
    table.spectrum()[g] = material.prompt[g];
    table.whole_spectrum()[g] = material.chi[g];
  }
  std::ranges::copy(material.chi_delayed, table.delayed_spectrum(0));
  for (int family = 0; family < table.families; ++family) {
    table.beta()[family] = material.beta[family];
    table.decay()[family] = decay[family];
    table.life()[family] = 1 / (rate + decay[family]);
    table.decayed()[family] = decay[family] * table.life()[family];
    for (int g = 0; g < table.groups && !flows; ++g)
      table.spectrum()[g] +=
          material.beta[family] * table.decayed()[family] * table.delayed_spectrum(family)[g];
  }
}

}  // namespace

ChangingCore::ChangingCore(const Mesh& steady, const Mesh& initial)
    : steady_banks_(steady.model().banks),
      initial_(initial.model()),
      timeline_(*initial_.timeline),
      mesh_(initial),
      materials_{initial_.materials, initial_.rodded},
      positions_(values_at(timeline_.positions, 0)),
      quantities_(values_at(timeline_.quantities, 0)) {}

ChangingCore::Change ChangingCore::set_time(double time) {
  const std::vector<double> positions = values_at(timeline_.positions, time);
  const std::vector<double> quantities = values_at(timeline_.quantities, time);
  if (positions == positions_ && quantities == quantities_) return Change::kNothing;
  if (quantities != quantities_) timeline_.set_materials(quantities, materials_);
  positions_ = positions;
  quantities_ = quantities;
  return mesh_.set_state(materials_, positions_) ? Change::kMaterials : Change::kKinds;
}

bool ChangingCore::is_cut(const Mixture& mixture) const {
  return mixture.bank != kNone && initial_.geometry.vertical_axis() != kNone;
}

bool ChangingCore::is_nonlinear() const {
  return timeline_.heating ||
         std::ranges::any_of(mesh_.mixtures(), [&](const Mixture& mixture) { return is_cut(mixture); });
}

int ChangingCore::first_thermal() const {
  int first = initial_.groups;
  const auto include = [&](const MaterialSet& set) {
    first = std::min(first, first_thermal_group(set.plain));
    if (!set.rodded.empty()) first = std::min(first, first_thermal_group(set.rodded));
  };
  MaterialSet set{initial_.materials, initial_.rodded};
  include(set);
  if (timeline_.heating) include(timeline_.heating->warmer);
  // Scattering is monotonic in each quantity, so any that appears does so at one of its extremes.
  for (const Curve& quantity : timeline_.quantities) {
    for (const double time : quantity.times) {
      for (const double side : {time, std::nextafter(time, HUGE_VAL)}) {
        timeline_.set_materials(values_at(timeline_.quantities, side), set);
        include(set);
      }
    }
  }
  return first;
}

std::vector<Place> ChangingCore::places() const {
  std::vector<Place> places(mesh_.kinds());
  const auto plain = std::ssize(initial_.materials);
  for (std::int64_t kind = 0; kind < mesh_.kinds(); ++kind) {
    const Cell cell = mesh_.cell_of_kind(kind);
    const bool cut = cell.material >= plain && is_cut(mesh_.mixtures()[cell.material - plain]);
    places[kind] = {cell.material, cut ? 1 : 0, cell.volume, {}};
    for (int index = 0; index < kAxialSides && cut; ++index) {
      const Side& side = cell.sides[index];
      if (side.neighbour_material != kNone)
        places[kind].reach[index] = 2 * side.distance / (side.distance + side.neighbour_distance);
    }
  }
  return places;
}

void ChangingCore::add_rods_and_warmth(int index, const Properties& table) const {
  const int plain = static_cast<int>(initial_.materials.size());
  const Mixture mixture = index < plain ? Mixture{index, 0, kNone} : mesh_.mixtures()[index - plain];
  const int own = mixture.material;
  if (const auto& heating = timeline_.heating) {
    add_difference(heating->warmer.plain[own], initial_.materials[own], 1 - mixture.share, table.warmth());
    if (mixture.share > 0)
      add_difference(heating->warmer.rodded[own], initial_.rodded[own], mixture.share, table.warmth());
  }
  if (!is_cut(mixture)) return;
  add_difference(materials_.rodded[own], materials_.plain[own], 1, table.rod());
  table.rodded() = mixture.share;
  // The initial state mixes by volume the sliver that a tip may leave, and must stay critical.
  const double travelled = std::fabs(positions_[mixture.bank] - steady_banks_[mixture.bank].position);
  table.trust() = std::min(1.0, travelled / kThinnestCell);
}

std::vector<double> ChangingCore::properties(double rate, bool flows) const {
  Properties table{nullptr, initial_.groups, static_cast<int>(initial_.decay.size())};
  std::vector<double> values(mesh_.materials().size() * table.size());
  for (int index = 0; index < std::ssize(mesh_.materials()); ++index) {
    const Material& material = mesh_.materials()[index];
    table.data = values.data() + std::int64_t{index} * table.size();
    fill_families(material, flows ? initial_.decay : material.decay, rate, flows, table);
    add_rods_and_warmth(index, table);
  }
  return values;
}

}  // namespace isobit::reactor
