#include "isobit/reactor/drift/mixer.hpp"

#include <algorithm>
#include <vector>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/model/matrix.hpp"
#include "isobit/reactor/solve/slots.hpp"

namespace isobit::reactor::drift {

Mixer::Mixer(const Device& device, const Box& box) : device_(device), box_(box) {
  for (int slot = 0; slot < kDepth; ++slot) {
    corrections_[slot] = box.cell_field<float>(device);
    outputs_[slot] = box.cell_field<float>(device);
  }
}

void Mixer::restart() { filled_ = -1; }

Differences Mixer::view() {
  Differences differences{};
  for (int slot = 0; slot < kDepth; ++slot) {
    differences.corrections[slot] = corrections_[slot].data();
    differences.outputs[slot] = outputs_[slot].data();
  }
  return differences;
}

void Mixer::learn(const float* correction) {
  const Sums<kDepth + 1> sums = box_.total(device_, Overlap{box_, correction, view()});
  age(overlaps_);
  age(with_correction_);
  for (int slot = 0; slot < kDepth; ++slot) age(overlaps_[slot]);
  for (int slot = 0; slot < kDepth; ++slot) {
    overlaps_[0][slot] = overlaps_[slot][0] = sums[slot];
    with_correction_[slot] += sums[slot];
  }
  with_correction_[0] = sums[kDepth];
}

void Mixer::step(const float* correction, double unit, Field<double>& values) {
  filled_ = std::min(filled_ + 1, kDepth);
  TakeStep kernel{.box = box_, .correction = correction, .differences = view(), .unit = unit};
  kernel.values = values.data();
  if (filled_ > 0) {
    learn(correction);
    Matrix normal(filled_);
    std::vector<double> weights(with_correction_.begin(), with_correction_.begin() + filled_);
    for (int i = 0; i < filled_; ++i) {
      for (int j = 0; j < filled_; ++j) normal(i, j) = overlaps_[i][j];
      // The differences' rounding must not pass for a direction.
      normal(i, i) += 1e-7 * normal(i, i) + 1e-60;
    }
    std::move(normal).solve(weights);
    std::ranges::transform(weights, kernel.weights, [](double weight) { return static_cast<float>(weight); });
  }
  launch(device_, box_.extent(), kernel);
  values.exchange_halos(false);
  age(corrections_);
  age(outputs_);
}

}  // namespace isobit::reactor::drift
