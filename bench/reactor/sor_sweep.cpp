// Prints the milliseconds of one SOR sweep, over all groups and both colours: CASE cpu|gpu [KEY=VALUE]...
#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "isobit/io/overrides.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/reactor/input/geometry.hpp"
#include "isobit/reactor/input/model.hpp"
#include "isobit/reactor/solve/finite_differences.hpp"
#include "isobit/reactor/solve/sor.hpp"

namespace isobit::reactor {
namespace {

double sweep_seconds(const Setting& root, const Device& device) {
  std::vector<std::string> warnings;
  const Model model = read_model(root, warnings);
  const Mesh mesh(model, divide(model, read_mesh(root["geometry"], model), false));
  Level level(device, Grid::of(mesh), finite_difference_rows(device, mesh, 0));
  Sor sor(level);
  level.fill(level.flux(), 1);
  Goal goal{.production = total_production(level)};
  sor.improve(goal);
  const int sweeps = device.is_gpu() ? 50 : 2;
  std::vector<double> seconds(5);
  for (double& each : seconds) {
    device.synchronize();
    const Stopwatch watch;
    for (int sweep = 0; sweep < sweeps; ++sweep) sor.sweep();
    device.synchronize();
    each = watch.seconds() / sweeps;
  }
  std::ranges::sort(seconds);
  return seconds[2];
}

}  // namespace
}  // namespace isobit::reactor

int main(int count, char** words) try {
  using namespace isobit;
  const std::vector<std::string> arguments(words + 1, words + count);
  Value tree = parse_toml(read_text_file(arguments.at(0)), arguments[0]);
  const Device device = arguments.at(1) == "gpu" ? Device::gpu() : Device::cpu();
  apply_overrides(tree, std::vector<std::string>{arguments.begin() + 2, arguments.end()});
  std::printf("%.4f\n", 1e3 * reactor::sweep_seconds(Setting::root(tree), device));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
