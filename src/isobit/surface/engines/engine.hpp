#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "isobit/compute/buffer.hpp"
#include "isobit/surface/tiles/share.hpp"
#include "isobit/surface/tiles/tally.hpp"
#include "isobit/surface/trials/dynamics.hpp"

namespace isobit::surface {

/// All that fixes a trajectory but its start. It outlives the engines that are made from it.
struct System {
  const Model& model;
  const Program& program;
  Dynamics dynamics;
  /// Those that split the lattice. make_engine takes them from its device.
  Ranks ranks;
};

/// Choices that change the speed and never the result. A zero leaves one to the engine.
struct Schedule {
  /// In cells. Along x both are rounded up to a multiple of 8.
  Cell core{};
  Cell halo{};
  /// The length of the first window.
  int window_slots = 0;
  /// The threads of a GPU's block, a multiple of 32. On the CPU, it makes each thread play such a block.
  int team = 0;
  int slots_per_round = 0;
  /// How many sites in a row a team's trials claim at once, a power of two. 16 is a box of cells if that
  /// suits.
  int claim_size = 0;
  /// How many ranks on CPUs share the tiles of their slabs.
  int pool = 0;
};

struct EngineFigures {
  Schedule schedule;
  std::int64_t tiles = 0;
  std::int64_t windows = 0;
  std::int64_t windows_redone = 0;
  /// Single slots that failed and were done with a wider halo.
  std::int64_t rescues = 0;
  /// What a rank takes from others after each window.
  std::int64_t halo_bytes = 0;
  /// How often any rank ran a tile of another.
  std::int64_t tiles_lent = 0;
};

/// A lattice and a time, and a way to move them on. Those two are its whole state.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Applies all trials before each of `stops` in turn, and returns a tally for each, one after the other.
  /// Their slots count from the slot in which the call began. They are of the whole lattice, on every rank.
  virtual std::vector<Count> advance(std::span<const Tick> stops) = 0;
  /// The present states, valid until the next `advance`. Their margin holds all that a trial reads.
  virtual Portion portion() = 0;
  virtual EngineFigures figures() const { return {}; }
};

/// `states` is on the host: the rank's Share without a margin, in which no instant reaction matches. None
/// means an empty lattice.
std::unique_ptr<Engine> make_engine(System system, const Device& device, Buffer<State> states, Tick now = 0,
                                    const Schedule& schedule = {});

/// Why the system can only be run one trial at a time on the whole lattice, or nothing.
std::string serial_reason(const System& system);
/// The sites that such a run keeps a table of: the lattice's, and as many around it as a step can reach.
double whole_lattice_sites(const System& system);
/// Why it cannot run on a GPU, or nothing.
std::string cpu_only_reason(const System& system);

}  // namespace isobit::surface
