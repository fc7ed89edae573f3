#include <cstring>

#include "isobit/advection/remap/gpu/leftovers.cuh"
#include "isobit/advection/remap/remap.hpp"
#include "isobit/advection/remap/remaps.hpp"
#include "isobit/compute/gpu_runtime.hpp"

// A lean kernel updates the cells that InnerSites serve, and lists the rest for a second one. Keeping the
// ends out of the first saves it a third of its registers, and keeps its warps from diverging.
namespace isobit::advection {
namespace {

constexpr int kWarp = 32;
// A warp along x cuts one face for each thread, and its cells need two more faces than their number.
constexpr int kCellsPerWarp = kWarp - 2;

struct Walks {
  int length;  // how far one warp walks: in runs of kCellsPerWarp along x, or else in cells
  int parts;   // of a line
  int ahead;   // how many of those steps ahead it asks for memory
};

__device__ void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// The scheme's loads depend on each other, so without this too few would be under way to fill the memory bus.
template <int kOrder>
__device__ void ask_for(const DensityRemap<kOrder>& remap, std::int64_t face, std::int64_t cell) {
  prefetch(remap.sweep.speed.first + face);
  if (remap.sweep.speed.second != nullptr) prefetch(remap.sweep.speed.second + face);
  prefetch(remap.sweep.mass + cell);
}

template <int kOrder>
__device__ void ask_for(const TracerRemap<kOrder>& remap, std::int64_t face, std::int64_t cell) {
  prefetch(remap.sweep.displacements + face);
  prefetch(remap.sweep.masses_below + face);
  prefetch(remap.sweep.mass + cell);
  prefetch(remap.sweep.new_mass + cell);
  prefetch(remap.ride.ratio + cell);
}

// Its shift is NaN if an InnerSite does not serve.
template <bool kAlongX, class Remap>
__device__ CutOf<Remap> inner_cut(const Remap& remap, const Line& line, int face, int ahead) {
  const Lines& lines = remap.sweep.lines;
  const std::int64_t offset = std::int64_t{min(face + ahead, lines.count - 1)} * (kAlongX ? 1 : lines.stride);
  ask_for(remap, line.faces + offset, line.cells + offset);
  if (lines.reach != nullptr) prefetch(lines.reach + line.faces + offset);
  bool served = true;
  CutOf<Remap> cut = cut_at(remap, InnerSite<kAlongX>(remap.sweep, line, face, served));
  if (!served) cut.shift = NAN;
  return cut;
}

template <bool kAlongX, class Remap>
__device__ void inner_update(const Remap& remap, const Line& line, int cell, const CutOf<Remap>& before,
                             const CutOf<Remap>& lower, const CutOf<Remap>& upper,
                             const Leftovers& leftovers) {
  const Lines& lines = remap.sweep.lines;
  const std::int64_t index = line.cells + std::int64_t{cell} * (kAlongX ? 1 : lines.stride);
  if (lines.reach != nullptr && lines.kinds[index] != CellKind::kFluid) {
    remap.results()[index] = 0;
    return;
  }
  bool served = !isnan(before.shift + lower.shift + upper.shift);
  if (served &&
      !update_at(remap, InnerSite<kAlongX>(remap.sweep, line, cell, served), before, lower, upper)) {
    *leftovers.folded = 1;
  }
  if (!served) leftovers.add(index);
}

// The first kMembers of the cut that another lane holds.
template <int kMembers, class Cut>
__device__ Cut from_lane(const Cut& cut, int lane) {
  double members[sizeof(Cut) / sizeof(double)];
  memcpy(members, &cut, sizeof(Cut));
  for (int n = 0; n < kMembers; ++n) members[n] = __shfl_sync(~0U, members[n], lane);
  Cut other;
  memcpy(&other, members, sizeof(Cut));
  return other;
}

// What a kernel may take for granted. Each saves a tenth or more of its instructions.
enum class Variant : std::uint8_t {
  kAny,
  kPlain,      // no mask and no transverse term
  kOneArray,   // nor tracers or negative values, and a velocity of one array
  kTwoArrays,  // the same with two
};

template <Variant kVariant, class Remap>
__device__ Remap specialised(Remap remap) {
  Sweep& sweep = remap.sweep;
  if constexpr (kVariant >= Variant::kPlain) {
    sweep.lines.reach = nullptr;
    sweep.transverse = false;
  }
  if constexpr (kVariant >= Variant::kOneArray) {
    sweep.non_negative = true;
    sweep.displacements = nullptr;
    if constexpr (kVariant == Variant::kOneArray) sweep.speed.second = nullptr;
    __builtin_assume((sweep.speed.second != nullptr) == (kVariant == Variant::kTwoArrays));
  }
  return remap;
}

constexpr int blocks_of(Variant variant) {
  return variant == Variant::kAny ? 6 : (variant == Variant::kPlain ? 7 : 8);
}

template <class Remap, Variant kVariant>
__global__ void __launch_bounds__(kThreads, blocks_of(kVariant))
    remap_along_x(const Remap given, Walks walks, const Leftovers leftovers) {
  const Remap remap = specialised<kVariant>(given);
  const Lines& lines = remap.sweep.lines;
  const unsigned warp = blockIdx.x * blockDim.y + threadIdx.y;
  const unsigned row = warp / walks.parts;
  if (row >= lines.cells.rows()) return;
  const Line line(lines, 0, static_cast<int>(row % lines.cells.y), static_cast<int>(row / lines.cells.y));
  const int lane = static_cast<int>(threadIdx.x);
  const int first = kMargin<Remap> + static_cast<int>(warp % walks.parts) * walks.length * kCellsPerWarp;
  const int last = min(lines.count - kMargin<Remap>, first + walks.length * kCellsPerWarp);
  for (int start = first; start < last; start += kCellsPerWarp) {
    const int face = min(start + lane - 1, last);
    const auto cut = inner_cut<true>(remap, line, face, walks.ahead * kCellsPerWarp);
    const auto before = from_lane<Remap::kReadBefore>(cut, lane - 1);
    const auto upper = from_lane<Remap::kReadAbove>(cut, lane + 1);
    if (lane > 0 && lane <= kCellsPerWarp && face < last) {
      inner_update<true>(remap, line, face, before, cut, upper, leftovers);
    }
  }
}

// Each thread walks along its own line, so that a warp reads along x.
template <class Remap, Variant kVariant>
__global__ void __launch_bounds__(kThreads, blocks_of(kVariant))
    remap_across_x(const Remap given, Walks walks, const Leftovers leftovers) {
  const Remap remap = specialised<kVariant>(given);
  const Lines& lines = remap.sweep.lines;
  const unsigned blocks = gridDim.x / walks.parts;
  const unsigned number = blockIdx.x % blocks * kThreads + threadIdx.x;
  if (number >= lines.plane().size()) return;
  const Line line = numbered_line(lines, number);
  const int first = inner_begin<Remap>(lines) + static_cast<int>(blockIdx.x / blocks) * walks.length;
  const int last = min(inner_end<Remap>(lines), first + walks.length);
  CutOf<Remap> before{};
  CutOf<Remap> lower{};
  constexpr int kUnrolled = kVariant >= Variant::kOneArray ? 3 : 1;
#pragma unroll kUnrolled
  for (int face = first - 1; face <= last; ++face) {
    const auto upper = inner_cut<false>(remap, line, face, walks.ahead);
    if (face > first) inner_update<false>(remap, line, face - 1, before, lower, upper, leftovers);
    before = lower;
    lower = upper;
  }
}

template <Variant kVariant, class Remap>
void launch_inner(const Remap& remap, const Leftovers& leftovers) {
  const Lines& lines = remap.sweep.lines;
  const std::int64_t count = lines.plane().size();
  const int cells = inner_end<Remap>(lines) - inner_begin<Remap>(lines);
  if (cells <= 0) return;
  // Long walks waste least, but there must be enough warps to fill the card several times.
  const std::int64_t wanted_warps = std::int64_t{gpu::multiprocessors()} * 256;
  if (lines.axis == 0) {
    const int runs = pieces(cells, kCellsPerWarp);
    const int length = std::clamp<std::int64_t>(count * runs / wanted_warps, 1, 18);
    const Walks walks{length, pieces(runs, length), 1};
    const auto blocks = static_cast<unsigned>(pieces<std::int64_t>(count * walks.parts, kThreads / kWarp));
    remap_along_x<Remap, kVariant><<<blocks, dim3(kWarp, kThreads / kWarp)>>>(remap, walks, leftovers);
  } else {
    const int length = std::clamp<std::int64_t>(count * cells / kWarp / wanted_warps, 4, 127);
    const Walks walks{length, pieces(cells, length), 4};
    const auto blocks = static_cast<unsigned>(pieces<std::int64_t>(count, kThreads) * walks.parts);
    remap_across_x<Remap, kVariant><<<blocks, kThreads>>>(remap, walks, leftovers);
  }
  gpu::check_launch();
}

template <class Remap>
void launch_best_inner(const Remap& remap, const Leftovers& leftovers) {
  const Sweep& sweep = remap.sweep;
  if (sweep.lines.reach != nullptr || sweep.transverse) return launch_inner<Variant::kAny>(remap, leftovers);
  if constexpr (std::is_same_v<Remap, DensityRemap<5>>) {
    if (sweep.non_negative && sweep.displacements == nullptr) {
      if (sweep.speed.second == nullptr) return launch_inner<Variant::kOneArray>(remap, leftovers);
      return launch_inner<Variant::kTwoArrays>(remap, leftovers);
    }
  }
  launch_inner<Variant::kPlain>(remap, leftovers);
}

}  // namespace

template <class Remap>
void remap_on_gpu(const Remap& remap, int* folded) {
  constexpr std::size_t kCounterBytes = Leftovers::kLists * sizeof(Leftovers::Counter);
  const std::int64_t capacity = remap.sweep.lines.cells.size() / (8 * Leftovers::kLists) + 1024;
  auto* counters = static_cast<Leftovers::Counter*>(
      gpu::scratch(kCounterBytes + Leftovers::kLists * capacity * sizeof(std::int64_t)));
  gpu::zero(counters, kCounterBytes);
  const Leftovers leftovers{counters, reinterpret_cast<std::int64_t*>(counters + Leftovers::kLists), capacity,
                            folded};
  launch_best_inner(remap, leftovers);
  const auto blocks =
      static_cast<unsigned>(std::min<std::int64_t>(pieces<std::int64_t>(capacity, kThreads), 32));
  remap_leftovers<<<blocks * Leftovers::kLists, kThreads>>>(remap, leftovers);
  gpu::check_launch();
}

#define ISOBIT_INSTANTIATE(Remap) template void remap_on_gpu(const Remap&, int*);
ISOBIT_FOR_EACH_REMAP(ISOBIT_INSTANTIATE)

}  // namespace isobit::advection
