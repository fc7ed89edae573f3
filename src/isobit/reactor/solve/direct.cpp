#include "isobit/reactor/solve/direct.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/reactor/model/matrix.hpp"
#include "isobit/reactor/model/total.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;

// The cells of all ranks, each of which then solves the whole.
Vector gathered(const Level& level, const Vector& own) { return level.device().ranks().gather<double>(own); }

// A level with everything but the fission births in each cell eliminated.
class Generations {
 public:
  explicit Generations(Level& level)
      : grid_(level.grid()),
        shape_(level.shape()),
        cells_(static_cast<int>(grid_.cells())),
        rows_(gathered(level, level.rows().to_vector())),
        fluxes_(static_cast<std::size_t>(cells_) * shape_.groups * (cells_ + 1)),
        next_(cells_),
        first_(cells_) {
    const Vector emission = level.emission() != nullptr ? gathered(level, level.emission()->to_vector())
                                                        : Vector(grid_.cells() * shape_.groups);
    for (int cell = 0; cell < cells_; ++cell) {
      for (int g = 0; g < shape_.groups; ++g) {
        fluxes_of(cell, g)[cell] = row(cell).spectrum()[g];
        fluxes_of(cell, g)[cells_] = row(cell).source()[g] + emission[cell * shape_.groups + g];
      }
    }
    losses().solve(fluxes_, false);
    for (int cell = 0; cell < cells_; ++cell) {
      for (int g = 0; g < shape_.groups; ++g) {
        const double production = row(cell).production()[g];
        for (int from = 0; from < cells_; ++from) next_(cell, from) += production * fluxes_of(cell, g)[from];
        first_[cell] += production * fluxes_of(cell, g)[cells_];
      }
    }
  }

  /// The matrix that takes one generation's births to the next's.
  const Matrix& next() const { return next_; }
  /// The births that the source's own neutrons cause.
  const Vector& first() const { return first_; }

  /// Counts the source's neutrons as delayed ones, which follow a generation of `births` in all.
  void tie_source_to(double births) {
    for (int cell = 0; cell < cells_; ++cell) {
      for (int from = 0; from < cells_; ++from) next_(cell, from) += first_[cell] / births;
    }
  }

  Vector births(const Vector& flux) {
    Vector births(cells_);
    for (int cell = 0; cell < cells_; ++cell) {
      births[cell] = dot(row(cell).production(), &flux[cell * shape_.groups], shape_.groups);
    }
    return births;
  }

  Vector flux(const Vector& births) {
    Vector flux;
    for (int cell = 0; cell < cells_; ++cell) {
      for (int g = 0; g < shape_.groups; ++g) {
        flux.push_back(
            std::max(dot(fluxes_of(cell, g), births, cells_) + fluxes_of(cell, g)[cells_], kLeastFlux));
      }
    }
    return flux;
  }

  /// The relative difference of two fluxes, weighted with the losses from each cell and group.
  double change(const Vector& before, const Vector& after) {
    double difference = 0;
    double sum = 0;
    for (int index = 0; index < std::ssize(after); ++index) {
      const int g = index % shape_.groups;
      const double losses = row(index / shape_.groups).block(g)[g];
      difference += losses * std::fabs(after[index] - before[index]);
      sum += losses * after[index];
    }
    return difference / sum;
  }

 private:
  Row<0> row(int cell) { return {rows_.data() + cell * shape_.size(), shape_}; }
  // The flux for a birth in each cell, and last for the source.
  double* fluxes_of(int cell, int g) {
    return &fluxes_[(cell * shape_.groups + g) * (cells_ + std::size_t{1})];
  }

  int neighbour(int cell, int side) const {
    const int size = grid_.plane.size();
    if (side < kAxialSides) return (cell + cells_ + (2 * side - 1) * size) % cells_;
    const int other = grid_.plane.link(cell % size, side - kAxialSides).cell;
    return other == kNone ? cell : cell / size * size + other;
  }

  Matrix losses() {
    const int groups = shape_.groups;
    Matrix matrix(cells_ * groups);
    for (int cell = 0; cell < cells_; ++cell) {
      for (int g = 0; g < groups; ++g) {
        for (int from = 0; from < groups; ++from) {
          matrix(cell * groups + g, cell * groups + from) = (from == g ? 1 : -1) * row(cell).block(from)[g];
        }
        for (int side = 0; side < shape_.sides; ++side) {
          matrix(cell * groups + g, neighbour(cell, side) * groups + g) -= row(cell).inflow(side)[g];
        }
      }
    }
    return matrix;
  }

  const Grid& grid_;
  RowShape shape_;
  int cells_;
  Vector rows_;
  Vector fluxes_;
  Matrix next_;
  Vector first_;
};

// Solves (shift - next) x = values in place.
void solve_shifted(const Matrix& next, double shift, Vector& values) {
  Matrix shifted(next.size(), shift);
  shifted.add(next, -1);
  std::move(shifted).solve(values, false);
}

// Noda's iteration: the largest growth in any cell bounds k from above, so inverse iteration with that shift
// stays positive and can reach no other mode. `births` ends with a sum of 1.
double fundamental_mode(const Matrix& next, Vector& births) {
  for (int step = 0; step < 50; ++step) {
    const Vector grown = next.times(births);
    double bound = 0;
    for (std::size_t cell = 0; cell < births.size(); ++cell) {
      if (births[cell] > 0) bound = std::max(bound, grown[cell] / births[cell]);
    }
    const bool nearly_there = bound <= total(grown) / total(births) * (1 + 1e-6);
    solve_shifted(next, bound * (1 + 1e-12), births);
    const double sum = total(births);
    for (double& born : births) born /= sum;
    if (nearly_there || !std::isfinite(sum)) break;
  }
  return total(next.times(births));
}

Vector driven_births(const Generations& generations, const Vector& old_births) {
  if (total(old_births) == 0) return old_births;
  // Births come out positive only if the level is subcritical.
  Vector births = generations.first();
  solve_shifted(generations.next(), 1, births);
  if (std::ranges::all_of(births, [](double born) { return born >= 0; }) && total(births) > 0) return births;
  births = old_births;
  // A coarse level can be supercritical while the flux is still wrong; some fission then acts on the old
  // births.
  const double k = fundamental_mode(generations.next(), births);
  const double shift = k < 1 ? 1 : 2 * k - 1 + 1e-3;
  births = generations.first();
  for (std::size_t cell = 0; cell < births.size(); ++cell) births[cell] += (shift - 1) * old_births[cell];
  solve_shifted(generations.next(), shift, births);
  return births;
}

}  // namespace

bool is_small(const Grid& grid, int groups) {
  const std::int64_t unknowns = grid.cells() * groups;
  return grid.cells() <= 4 || (grid.cells() <= 32 && unknowns <= 96) ||
         (unknowns <= 500 && grid.is_walled_in());
}

void solve_directly(Level& level, Goal& goal) {
  Generations generations(level);
  const Vector before = gathered(level, level.flux().to_vector());
  Vector births = generations.births(before);
  if (goal.has_source) {
    births = driven_births(generations, births);
  } else {
    if (total(generations.first()) > 0) generations.tie_source_to(goal.lambda * goal.production);
    Vector mode = births;
    const double lambda = 1 / fundamental_mode(generations.next(), mode);
    solve_shifted(generations.next(), (1 + 1e-10 + goal.resolution) / lambda, births);
    const double scale = lambda * goal.production / total(births);
    for (double& born : births) born *= scale;
    goal.lambda = lambda + goal.lag * (goal.lambda - lambda);
  }
  const Vector after = generations.flux(births);
  goal.swing = std::max(goal.swing, generations.change(before, after));
  Field<double>& flux = level.flux();
  flux.upload(std::span(after).subspan(level.slab().first * flux.layer_size(), flux.size()));
  level.exchange_halos(flux);
}

}  // namespace isobit::reactor
