#include "isobit/reactor/drift/cascade.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace isobit::reactor::drift {
namespace {

// On each grid of a shortcut and on the finest: enough to smooth the steps that longer cells have left.
constexpr int kShortcutPasses = 10;

float first_value(const Field<float>& field) {
  float value = 0;
  field.download({&value, 1});
  return value;
}

}  // namespace

Cascade::Cascade(const Device& device, const Box& box, const std::array<double, 3>& lengths,
                 const Couplings& couplings, Field<float> capacities) {
  tiers_.push_back(
      {.device = device, .box = box, .couplings = couplings, .capacities = std::move(capacities)});
  do {
    coarsen(lengths, couplings.sign > 0);
  } while (tiers_.back().box.cells() > 1);
  for (Tier& tier : tiers_) tier.equip();
  capacity_ = first_value(tiers_.back().capacities);
  outflow_ = first_value(tiers_.back().outflows);
}

// Cells that are much longer than the shortest wait, since relaxing leaves the error rough along their axis.
void Cascade::coarsen(const std::array<double, 3>& lengths, bool conducts) {
  const int* size = tiers_.back().box.size;
  double shortest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 1) shortest = std::min(shortest, lengths[axis] / size[axis]);
  }
  std::array<int, 3> shift{};
  for (int axis = 0; axis < 3; ++axis)
    shift[axis] = size[axis] > 1 && lengths[axis] / size[axis] <= 1.55 * shortest ? 1 : 0;
  tiers_.push_back(tiers_.back().joined(shift, conducts));
}

void Cascade::make_shortcut(int axis) {
  std::deque<Tier>& tiers = shortcuts_[axis];
  std::array<int, 3> shift{};
  shift[axis] = 1;
  while (tiers.size() < 3 || tiers.back().box.size[axis] > kLongestShortcut)
    tiers.emplace_back((tiers.empty() ? tiers_.front() : tiers.back()).joined(shift, false)).equip();
}

void Cascade::set_terms(const Terms& terms) {
  terms_ = terms;
  const auto set = [&](Tier& tier) {
    tier.set_terms(static_cast<float>(terms.removal), static_cast<float>(terms.speed));
  };
  for (Tier& tier : tiers_) set(tier);
  long_ways_.clear();
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_shortcut(tiers_.front().box.size[axis]) || !terms.shortcuts[axis]) continue;
    if (shortcuts_[axis].empty()) make_shortcut(axis);
    for (Tier& tier : shortcuts_[axis]) set(tier);
    long_ways_.push_back(axis);
  }
}

const float* Cascade::solve(int effort) {
  for (std::size_t depth = 1; depth < tiers_.size(); ++depth)
    tiers_[depth].collect(tiers_[depth - 1].residuals, tiers_[depth].residuals);
  const float outside = solve_coarsest();
  for (std::size_t depth = tiers_.size() - 1; depth > 0; --depth) {
    Tier& fine = tiers_[depth - 1];
    fine.inherit(tiers_[depth], false);
    fine.relax(outside, effort * passes_on(fine));
  }
  for (const int axis : long_ways_) take_shortcut(axis, outside, effort);
  return tiers_.front().values.data();
}

// Returns the value that comes back into the box.
float Cascade::solve_coarsest() {
  Tier& tier = tiers_.back();
  const double diagonal = terms_.removal * capacity_ + (1 - terms_.recycled) * terms_.speed * outflow_;
  const auto value = static_cast<float>(diagonal > 0 ? first_value(tier.residuals) / diagonal : 0);
  tier.values.upload({&value, 1});
  return static_cast<float>(terms_.recycled) * value;
}

int Cascade::passes_on(const Tier& tier) const {
  // Coarse cells blur the streamlines, so further passes over them only pay under a fine mesh.
  const int* finest = tiers_.front().box.size;
  const int on_coarse = std::max({120, finest[0], finest[1], finest[2]}) / 10;
  const int* size = tier.box.size;
  const int on_finest = long_ways_.empty() ? terms_.passes : kShortcutPasses;
  return std::min(
      {terms_.passes, &tier == &tiers_.front() ? on_finest : on_coarse, 4 + size[0] + size[1] + size[2]});
}

void Cascade::take_shortcut(int axis, float outside, int effort) {
  std::deque<Tier>& tiers = shortcuts_[axis];
  Tier& finest = tiers_.front();
  Field<float>* lack = &finest.find_lack(outside);
  for (Tier& tier : tiers) tier.collect(*std::exchange(lack, &tier.residuals), tier.residuals);
  tiers.back().values.zero();
  tiers.back().relax(0, effort * std::max(30, tiers.back().box.size[axis]));
  for (std::size_t depth = tiers.size() - 1; depth > 0; --depth) {
    tiers[depth - 1].inherit(tiers[depth], false);
    tiers[depth - 1].relax(0, effort * kShortcutPasses);
  }
  finest.inherit(tiers.front(), true);
  finest.relax(outside, effort * kShortcutPasses);
}

}  // namespace isobit::reactor::drift
