#include "isobit/arithmetic/self_check.hpp"
#include "isobit/compute/buffer.hpp"
#include "isobit/compute/exact_sum.hpp"
#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/diagnose/audit/trials.hpp"

namespace isobit::diagnose {
namespace {

constexpr unsigned kBlock = 128;

__global__ void compute_outputs(const Inputs* inputs, Outputs* outputs, std::size_t count) {
  const std::size_t i = blockIdx.x * kBlock + threadIdx.x;
  if (i < count) outputs[i] = outputs_for(inputs[i]);
}

__global__ void add_atomically(const double* terms, double* total, std::size_t count) {
  const std::size_t i = blockIdx.x * kBlock + threadIdx.x;
  if (i < count) atomicAdd(total, terms[i]);
}

__global__ void check_self(int* sound) { *sound = self_check() == nullptr ? 1 : 0; }

}  // namespace

GpuTrials run_gpu_trials(const std::vector<Inputs>& inputs, const std::vector<double>& terms) {
  const Device device = Device::gpu();
  const Buffer<Inputs> inputs_there(device, std::span(inputs));
  const Buffer<double> terms_there(device, std::span(terms));
  Buffer<Outputs> outputs(device, inputs.size());
  Buffer<double> totals(device, 2);
  Buffer<int> sound(device, 1);
  compute_outputs<<<inputs.size() / kBlock + 1, kBlock>>>(inputs_there.data(), outputs.data(), inputs.size());
  for (const int run : {0, 1})
    add_atomically<<<terms.size() / kBlock + 1, kBlock>>>(terms_there.data(), totals.data() + run,
                                                          terms.size());
  check_self<<<1, 1>>>(sound.data());
  gpu::check_launch();
  const std::vector<double> sums = totals.to_vector();
  return {outputs.to_vector(),
          {sums[0], sums[1]},
          exact_sum(device, terms_there.data(), std::ssize(terms)),
          sound.to_vector()[0] == 1};
}

}  // namespace isobit::diagnose
