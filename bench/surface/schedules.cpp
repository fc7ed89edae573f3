// Times a surface case under schedules that are read from standard input, to calibrate the planner.
//
//     echo "256 224 0  16 16 0  512 1 16" | surface_schedules CASE gpu|THREADS [KEY=VALUE]...
//
// A line has the core, the halo, the team, the slots per round and the size of a claim; a 0 leaves one to the
// planner.
#include <fmt/core.h>

#include <iostream>

#include "isobit/io/stopwatch.hpp"
#include "isobit/run/case.hpp"
#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {
namespace {

// The first half of the case's time lets the surface and the windows settle.
void time_schedule(const SurfaceCase& surface, const Device& device, const Schedule& schedule) {
  const auto engine = make_engine(surface.system(), device,
                                  first_state(surface.system(), surface.start, device).states, 0, schedule);
  engine->advance(std::array{surface.dynamics.tick_at(surface.time / 2)});
  const Stopwatch watch;
  const Count trials = engine->advance(std::array{surface.dynamics.tick_at(surface.time)})[tally::kTrials];
  const double speed = static_cast<double>(trials) / watch.seconds();
  const auto& [used, tiles, windows, redone, rescues, halo_bytes, tiles_lent] = engine->figures();
  fmt::print(
      "{:9.3g}/s core {} {} {} halo {} {} {} team {} k {} claim {} tiles {} span {} redone {}/{} rescues "
      "{}\n",
      speed, used.core[0], used.core[1], used.core[2], used.halo[0], used.halo[1], used.halo[2], used.team,
      used.slots_per_round, used.claim_size, tiles, used.window_slots, redone, windows, rescues);
}

void time_schedules(const std::vector<std::string>& arguments) {
  const SurfaceCase surface =
      read_surface_case(load_case(arguments.at(0), {arguments.begin() + 2, arguments.end()}), true);
  const Device device =
      arguments[1] == "gpu" ? Device::gpu(default_threads()) : Device::cpu(std::stoi(arguments[1]));
  Schedule schedule;
  while (std::cin >> schedule.core[0] >> schedule.core[1] >> schedule.core[2] >> schedule.halo[0] >>
         schedule.halo[1] >> schedule.halo[2] >> schedule.team >> schedule.slots_per_round >>
         schedule.claim_size) {
    try {
      time_schedule(surface, device, schedule);
    } catch (const InputError& error) {
      fmt::print("{}\n", error.what());
    }
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace isobit::surface

int main(int count, char** arguments) try {
  if (count < 3)
    throw std::invalid_argument("usage: surface_schedules CASE gpu|THREADS [KEY=VALUE]... < schedules");
  isobit::surface::time_schedules({arguments + 1, arguments + count});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
