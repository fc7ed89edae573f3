#include "isobit/surface/engines/pool.hpp"

#include <algorithm>

namespace isobit::surface {

Pool::Pool(const Ranks& ranks, std::span<const Member> members, int size)
    : ranks_(ranks), seat_(ranks.index() % size), outgoing_(size), incoming_(size) {
  const std::span<const Member> own = members.subspan(ranks.index() - seat_, size);
  for (const Member& member : own) slabs_.push_back(member.slab);
  threads_ = std::ranges::min(own, {}, &Member::threads).threads;
}

Pool Pool::choose(const System& system, int threads, const Schedule& schedule) {
  constexpr int kLargestPool = 8;
  // Slabs of this many halos lose little.
  constexpr int kThickSlab = 16;
  // What it costs to take a cell from another rank, beside a window's work on it.
  constexpr double kCopyCost = 0.02;
  const Ranks& ranks = system.ranks;
  const Share share(system.model.lattice, ranks);
  const std::vector<Member> members = ranks.gather_each(Member{share.tiled(), threads});
  const int layers = pieces(share.tiled().total, ranks.count());
  const auto is_possible = [&](int size) { return ranks.count() % size == 0 && share.axis() > 0; };
  if (schedule.pool > 0) return {ranks, members, is_possible(schedule.pool) ? schedule.pool : 1};
  if (!share.is_split() || layers >= kThickSlab * usual_halo(system)[share.axis()])
    return {ranks, members, 1};

  const auto cost_of = [&](int size) {
    const Pool pool(ranks, members, size);
    const Layout held = Share(system.model.lattice, ranks, usual_halo(system), pool.slab()).layout();
    return ranks.largest(cells_per_thread(system, size * pool.threads_, schedule, pool.slab()) +
                         kCopyCost * static_cast<double>(held.rows()) * held.size[0]);
  };
  int best = 1;
  double least = cost_of(1);
  for (int size = 2; size <= kLargestPool; ++size) {
    if (!is_possible(size) || 1.0 * size * layers * static_cast<double>(share.layer_bytes()) > kMostPoolBytes)
      continue;
    const double cost = cost_of(size);
    if (cost >= least) continue;
    best = size;
    least = cost;
  }
  return {ranks, members, best};
}

Slab Pool::slab() const {
  const Slab& last = slabs_.back();
  return {slabs_[0].first, last.first + last.count - slabs_[0].first, last.total};
}

TilePlan Pool::plan(const System& system, const Schedule& schedule) const {
  TilePlan plan = plan_for_threads(system, size() * threads_, schedule, slab());
  if (!lends(plan)) return plan;
  // The rules' tables follow the width of a core along the axes that are not split.
  Schedule alike = schedule;
  const Cell core = ranks_.agreed(plan.job.tiling.core);
  const int axes = system.model.lattice.axes - 1;
  std::copy_n(core.begin(), axes, alike.core.begin());
  if (std::equal(core.begin(), core.begin() + axes, plan.job.tiling.core.begin())) return plan;
  return plan_for_threads(system, size() * threads_, alike, slab());
}

bool Pool::lends(const TilePlan& plan) const {
  constexpr int kLargestParcel = 8 << 20;
  const Tiling& tiling = plan.job.tiling;
  // A team's tables differ from rank to rank.
  const bool can = plan.team == 1 && tiling.bytes <= kLargestParcel && tiles(tiling) / threads_ >= 2;
  return ranks_.count() > 1 && !ranks_.any(!can);
}

std::vector<std::span<State>> Pool::rows(const Tiling& tiling, int worker, int owner, State* states) const {
  const Slab& slab = slabs_[owner];
  // A solid lattice that is split has several layers, and a chain has no pools.
  const int axis = tiling.size[2] > 1 ? 2 : 1;
  std::vector<std::span<State>> rows;
  for (int index = worker; index < tiling.tiles(); index += size()) {
    const Tile tile = tiling.tile(index);
    Cell low = tile.corner + tiling.halo;
    Cell high = low + tile.core;
    low[axis] = std::max(low[axis], slab.first);
    high[axis] = std::min(high[axis], slab.first + slab.count);
    for (int z = low[2]; z < high[2]; ++z) {
      for (int y = low[1]; y < high[1]; ++y) {
        rows.emplace_back(states + tiling.layout.index(Cell{low[0], y, z} - tiling.stored_from, 0),
                          tile.core[0] * tiling.layout.sites_per_cell);
      }
    }
  }
  return rows;
}

void Pool::hand_back(const Tiling& tiling, State* states) {
  std::vector<Send> sends;
  std::vector<Receive> receives;
  std::vector<std::vector<std::span<State>>> awaited(size());
  for (int other = 0; other < size(); ++other) {
    if (other == seat_) continue;
    const int rank = ranks_.index() - seat_ + other;
    std::vector<State>& parcel = outgoing_[other];
    parcel.clear();
    for (const std::span<State> row : rows(tiling, seat_, other, states))
      parcel.insert(parcel.end(), row.begin(), row.end());
    if (!parcel.empty()) sends.push_back({rank, std::as_bytes(std::span(parcel))});
    awaited[other] = rows(tiling, other, seat_, states);
    std::size_t sites = 0;
    for (const std::span<State> row : awaited[other]) sites += row.size();
    incoming_[other].resize(sites);
    if (sites > 0) receives.push_back({rank, std::as_writable_bytes(std::span(incoming_[other]))});
  }
  ranks_.exchange(sends, receives);
  for (int other = 0; other < size(); ++other) {
    const State* next = incoming_[other].data();
    for (const std::span<State> row : awaited[other]) {
      std::copy_n(next, row.size(), row.begin());
      next += row.size();
    }
  }
}

}  // namespace isobit::surface
