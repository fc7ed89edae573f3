#include "isobit/reactor/solve/anderson.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/model/matrix.hpp"
#include "isobit/reactor/solve/slots.hpp"

namespace isobit::reactor {

Anderson::Anderson(const Level& level, const std::vector<Field<double>*>& fields) : level_(level) {
  const Device& device = level.device();
  for (Field<double>* field : fields) {
    Part& part = parts_.emplace_back(field, Buffer<double>(device, field->size()));
    for (int slot = 0; slot < kHistory; ++slot) {
      part.changes[slot] = Buffer<float>(device, parts_.size() == 1 ? field->size() : 0);
      part.offsets[slot] = Buffer<float>(device, field->size());
    }
  }
  restart();
}

void Anderson::restart() {
  for (Part& part : parts_) {
    copy_bytes(level_.device(), part.inputs.data(), part.field->data(), part.field->size() * sizeof(double));
    // A weight of 0 does not undo what a failed iteration has left.
    for (int slot = 0; slot < kHistory && !std::isfinite(latest_.square); ++slot) {
      part.changes[slot].zero();
      part.offsets[slot].zero();
    }
  }
  filled_ = 0;
  amplification_ = 1;
}

History Anderson::view(Part& part) const {
  History history{.values = part.field->data(),
                  .inputs = part.inputs.data(),
                  .layer_size = part.field->layer_size(),
                  .damping = damping_,
                  .faint = faint_};
  for (int slot = 0; slot < kHistory; ++slot) {
    history.changes[slot] = part.changes[slot].data();
    history.offsets[slot] = part.offsets[slot].data();
  }
  return history;
}

Anderson::Errors Anderson::assess(double eigenvalue_change, double flux_tolerance) {
  const Extent extent = extent_of(*parts_[0].field);
  latest_ = sum_layers(level_.device(), extent, Compare{view(parts_[0])});
  // Where the flux has few ways to change, the other fields may move the eigenvalue alone.
  if (parts_.size() > 1) {
    const double weighted = unknowns() * eigenvalue_change;
    const double step = eigenvalue_change - eigenvalue_offset_;
    latest_.square += weighted * eigenvalue_change;
    latest_.step_square += unknowns() * step * step;
    for (int slot = 0; slot < kHistory; ++slot)
      latest_.with_earlier[slot] += weighted * eigenvalue_changes_[slot];
  }
  eigenvalue_change_ = eigenvalue_change;
  // For a mode that a step multiplies by r, the output's error is r / (1 - r) times the change. That is also
  // how much more two outputs differ than their changes do.
  const double difference = latest_.square - 2 * latest_.with_earlier[0] + overlaps_[0][0];
  if (filled_ > 0 && difference > 1e-4 * latest_.square) {
    amplification_ = std::max(amplification_, std::sqrt(latest_.step_square / difference));
  }
  // The mean is below the largest change, so that need not be looked for while the mean is too large.
  Largest change{mean_change()};
  if (amplification_ * change.value <= flux_tolerance) {
    change = sum_layers(level_.device(), extent, LargestChange{view(parts_[0])}) + change;
  }
  return {amplification_ * change.value, amplification_ * std::fabs(eigenvalue_change)};
}

double Anderson::unknowns() const {
  return static_cast<double>(parts_[0].field->layer_size() * level_.slab().total);
}

double Anderson::mean_change() const { return std::sqrt(latest_.square / unknowns()); }

std::vector<double> Anderson::weights() const {
  std::vector<double> weights(filled_);
  if (filled_ > 0) {
    Matrix normal(filled_);
    for (int i = 0; i < filled_; ++i) {
      weights[i] = latest_.square - latest_.with_earlier[i];
      for (int j = 0; j < filled_; ++j) normal(i, j) = overlaps_[i][j] - latest_.with_earlier[j] + weights[i];
      // The history's rounding must not pass for a direction.
      normal(i, i) += 1e-6 * normal(i, i) + 1e-12 * latest_.square + 1e-300;
    }
    std::move(normal).solve(weights);
  }
  weights.resize(kHistory);
  return weights;
}

void Anderson::mix(double& lambda) {
  // Steps that change the flux this much are too far from linear to learn from.
  constexpr double kLargestLinearChange = 0.2;
  const bool linear = mean_change() < kLargestLinearChange;
  if (!linear) {
    filled_ = 0;
    amplification_ = 1;
  }
  const std::vector<double> shares = weights();
  const auto mix_part = [&]<bool kFlux>(Part& part) {
    Mix<kFlux> kernel{view(part)};
    std::ranges::copy(shares, kernel.weights);
    launch(level_.device(), extent_of(*part.field), kernel);
    age(part.changes);
    age(part.offsets);
  };
  mix_part.operator()<true>(parts_[0]);
  for (Part& part : std::span(parts_).subspan(1)) mix_part.operator()<false>(part);
  level_.exchange_halos(*parts_[0].field);
  const double output = lambda;
  for (int slot = 0; slot < filled_; ++slot) lambda += shares[slot] * (lambdas_[slot] - output);

  age(lambdas_);
  lambdas_[0] = output;
  age(eigenvalue_changes_);
  eigenvalue_changes_[0] = eigenvalue_change_;
  eigenvalue_offset_ = output / lambda - 1;
  age(overlaps_);
  for (int slot = 1; slot < kHistory; ++slot) {
    age(overlaps_[slot]);
    overlaps_[0][slot] = overlaps_[slot][0] = latest_.with_earlier[slot - 1];
  }
  overlaps_[0][0] = latest_.square;
  if (linear) filled_ = std::min(filled_ + 1, kHistory);
}

}  // namespace isobit::reactor
