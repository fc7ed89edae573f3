#include "isobit/reactor/drift/transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/compute/errors.hpp"
#include "isobit/compute/launch.hpp"
#include "isobit/reactor/drift/effort.hpp"

namespace isobit::reactor::drift {
namespace {

// In the order of Weight, from the widths of a face's upwind cell and its neighbours. One that the box lacks
// has none, and the parabola then becomes a line through the other two.
std::array<double, 4> upwind_weights(double behind, double own, double ahead) {
  if (own == 0) return {0, 0, 0, 1};
  const double all = behind + own + ahead;
  const double back = behind > 0 ? own / (behind + own) : 0;
  const double forth = ahead > 0 ? own / (own + ahead) : 0;
  return {back * (ahead > 0 ? ahead / all : 1), forth * (behind > 0 ? (behind + own) / all : 1), forth, 0};
}

std::vector<double> face_weights(const std::vector<double>& widths) {
  const int cells = static_cast<int>(widths.size());
  std::vector<double> table(8 * (widths.size() + 1));
  const auto width = [&](int cell) { return cell >= 0 && cell < cells ? widths[cell] : 0; };
  for (int face = 0; face <= cells; ++face) {
    for (const bool up : {true, false}) {
      const int cell = up ? face - 1 : face;
      const int onward = up ? 1 : -1;
      const std::array weights = upwind_weights(width(cell - onward), width(cell), width(cell + onward));
      for (std::size_t which = 0; which < weights.size(); ++which)
        table[Carriage::row_of(static_cast<Weight>(which), up) * (widths.size() + 1) + face] = weights[which];
    }
  }
  return table;
}

std::vector<int> cells_by_place(const Box& box, const Plane& plane) {
  std::vector<int> cells(static_cast<std::size_t>(box.size[0]) * box.size[1], kNone);
  for (int cell = 0; cell < plane.size(); ++cell)
    cells[static_cast<std::size_t>(plane.sites[cell].j) * box.size[0] + plane.sites[cell].i] = cell;
  return cells;
}

}  // namespace

Transport::Transport(const Passage& passage, const Mesh& mesh, int families)
    : passage_(passage),
      families_(families),
      plane_cells_(passage.device(), cells_by_place(passage.box(), mesh.plane())),
      sources_(passage.box().cell_field<double>(passage.device())),
      values_(passage.box().cell_field<double>(passage.device(), 2)),
      mixer_(passage.device(), passage.box()) {
  for (int axis = 0; axis < 3; ++axis)
    weights_[axis] = Buffer<double>(passage.device(), face_weights(passage.axis(axis).widths));
}

void Transport::set_flows(const Couplings& flows) {
  const Box& box = passage_.box();
  flows_ = flows;
  cascade_.reset();
  Field<float> capacities = box.cell_field<float>(passage_.device(), 1);
  totals_ = box.total(passage_.device(), FindCapacities{passage_.view(), flows, capacities.data()});
  cascade_ =
      std::make_unique<Cascade>(passage_.device(), box, passage_.lengths(), flows, std::move(capacities));
}

Carriage Transport::carriage(double inlet) const {
  return {passage_.box(),
          {flows_.upward[0], flows_.upward[1], flows_.upward[2]},
          {weights_[0].data(), weights_[1].data(), weights_[2].data()},
          values_.data(),
          inlet};
}

// What leaves is spread over what enters, since the two flows may differ by their rounding.
double Transport::outlet() const {
  if (totals_.entering == 0) return 0;
  const Extent rows{1, passage_.box().size[1], passage_.box().slab.count};
  return reduce_slabs(passage_.device(), rows, SlabAxis::kK, SumOutlet{carriage(0)}) / totals_.entering;
}

double Transport::solve(const Terms& terms, const Field<double>& sources, Field<double>& amounts) {
  const Device& device = passage_.device();
  const Box& box = passage_.box();
  const FamilyView view{box,       plane_cells_.data(), amounts.layer_size(),
                        families_, terms.family,        cascade_->capacities()};
  const Sums<2> born =
      box.total(device, LoadFamily{view, sources.data(), amounts.data(), sources_.data(), values_.data()});
  const double inflow = terms.speed * totals_.entering;
  const double returning = inflow * terms.inlet.fixed;
  if (born[1] + returning > 0) {
    converge(terms, born[1] + returning);
  } else {
    values_.zero();
  }
  const double held = box.total(device, Settle{box, view.capacities, values_.data()});
  values_.exchange_halos(false);
  const double leaving = outlet();
  // One factor closes the balance of the whole core to rounding, whatever the tolerance.
  const double lost = terms.removal * held + (1 - terms.inlet.recycled) * inflow * leaving;
  const double factor = lost > 0 ? std::max(0.0, born[0] + returning) / lost : 1;
  launch(device, box.extent(),
         StoreFamily{view, sources.data(), values_.data(), factor, terms.removal, amounts.data()});
  return factor * leaving;
}

double Transport::find_residual(const Terms& terms, double unit) {
  const Box& box = passage_.box();
  const double inlet = terms.inlet.fixed + (terms.inlet.recycled > 0 ? terms.inlet.recycled * outlet() : 0);
  const auto sum = [&]<int kAxes>() {
    return box.total(passage_.device(),
                     FindResidual<kAxes>{carriage(inlet), sources_.data(), cascade_->capacities(),
                                         terms.removal, terms.speed, 1 / unit, cascade_->residuals()});
  };
  return box.axes == 2 ? sum.operator()<2>() : sum.operator()<3>();
}

// A residual acts as a false source, so its share of the supply measures the error.
void Transport::converge(const Terms& terms, double supply) {
  const double unit = supply / (terms.removal * volume() + terms.speed * throughput());
  const double lives = terms.speed / (terms.removal * volume());
  const double cells_in_a_life = lives * totals_.passed;
  constexpr double kUsualPasses = 40;
  const int passes = static_cast<int>(std::min(3 + 3 * cells_in_a_life, kUsualPasses));
  Cascade::Terms balance{terms.removal, terms.speed, terms.inlet.recycled, passes};
  // Shortcuts pay where a good part of the flow follows an axis for many cells.
  const double most = std::ranges::max(totals_.aligned.values);
  for (int axis = 0; axis < 3 && most > 0.1 * totals_.passed && lives * most > 10; ++axis)
    balance.shortcuts[axis] = totals_.aligned[axis] > 0.01 * most;
  cascade_->set_terms(balance);
  // Rounding limits the residual of a fast flow, but excuses no error that would show in the reactivity.
  const double rounding = std::min(1e-14 * (1 + cells_in_a_life), 1e-4);
  const double allowed = supply * std::max(terms.tolerance, rounding);
  values_.exchange_halos(false);
  mixer_.restart();
  for (Effort effort;; ++iterations_) {
    const double residual = find_residual(terms, unit);
    // A time step follows even a small change of its source. A steady state that is good enough is left
    // alone, since each step stirs the rounding in cells without precursors, whose flux could then never
    // settle.
    if (residual <= allowed && (terms.steady || effort.spent() > 0)) return;
    if (effort.is_spent() || !std::isfinite(residual)) {
      throw RunError(
          fmt::format("the precursors of family {} did not converge: their error is about {:.1e}. "
                      "Raise run.tolerance, or check the speed of the flow",
                      terms.family + 1, residual / supply));
    }
    if (effort.rises_at(residual)) mixer_.restart();
    mixer_.step(cascade_->solve(effort.factor()), unit, values_);
  }
}

}  // namespace isobit::reactor::drift
