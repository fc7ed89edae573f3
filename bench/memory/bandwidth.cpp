// The ceiling of a solver that is bound by memory: prints the bytes a second, read and written, of a large
// copy. The arguments are cpu or gpu, and the number of threads.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "isobit/compute/buffer.hpp"
#include "isobit/io/stopwatch.hpp"

int main(int count, char** words) {
  using namespace isobit;
  if (count != 3) return 2;
  const Device device = std::string(words[1]) == "gpu" ? Device::gpu() : Device::cpu(std::stoi(words[2]));
  constexpr std::size_t kValues = std::size_t{1} << 26;
  Buffer<double> from(device, kValues);
  Buffer<double> to(device, kValues);
  from.zero();  // or all its pages would be one
  double best = 0;
  for (int repeat = 0; repeat < 4; ++repeat) {
    device.synchronize();
    const Stopwatch watch;
    to.copy_from(from);
    device.synchronize();
    best = std::max(best, 2 * kValues * sizeof(double) / watch.seconds());
  }
  fmt::print("{}\n", best);
}
