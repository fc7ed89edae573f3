// How a Run takes and gives its lattice, and keeps its state.
#include <algorithm>
#include <cstring>

#include "isobit/io/archive.hpp"
#include "isobit/surface/events/run.hpp"

namespace isobit::surface::events {
namespace {

// Calls `visit(site of the unit cell, index in Layout, index among a run's codes)` for each site.
template <class Visit>
void for_each_site(const Lattice& lattice, const Mechanism& mechanism, const Visit& visit) {
  const Layout layout(lattice);
  const Index cells = mechanism.tables().cells;
  for (int z = 0; z < lattice.size[2]; ++z) {
    for (int y = 0; y < lattice.size[1]; ++y) {
      std::int64_t index = layout.row_start(y, z);
      const Index first = mechanism.geometry().cell({0, y, z});
      for (Index cell = first; cell < first + lattice.size[0]; ++cell) {
        for (int site = 0; site < layout.sites_per_cell; ++site) visit(site, index++, site * cells + cell);
      }
    }
  }
}

// Codes take one byte for counts by class, and two otherwise.
class Codes {
 public:
  Codes(const Tables& tables, std::byte* busy)
      : bytes_(tables.codes.in(busy)), is_narrow_(tables.by_class != 0) {}

  Index get(Index index) const { return is_narrow_ ? std::to_integer<Index>(bytes_[index]) : wide()[index]; }
  void set(Index index, Index code) const {
    if (is_narrow_) {
      bytes_[index] = static_cast<std::byte>(code);
    } else {
      wide()[index] = static_cast<std::uint16_t>(code);
    }
  }

 private:
  std::uint16_t* wide() const { return reinterpret_cast<std::uint16_t*>(bytes_); }

  std::byte* bytes_;
  bool is_narrow_;
};

// An array as in Layout is kept without the padding of its rows.
template <class T>
void keep_rows(Archive& archive, const std::string& name, const Layout& layout, std::vector<T>& sites) {
  const std::size_t row_bytes = layout.row_sites() * sizeof(T);
  archive.keep_part(name, 0, layout.rows(), row_bytes, [&](std::int64_t row, std::span<std::byte> piece) {
    for (std::size_t done = 0; done < piece.size(); done += row_bytes, ++row) {
      if (archive.restoring()) {
        std::memcpy(&sites[row * layout.pitch], &piece[done], row_bytes);
      } else {
        std::memcpy(&piece[done], &sites[row * layout.pitch], row_bytes);
      }
    }
  });
}

}  // namespace

void Run::set_lattice(const State* states, const Pose* poses) {
  const Tables& tables = task_.tables();
  const Alphabet& alphabet = mechanism_->outline().alphabet;
  const Codes codes(tables, busy());
  for (int site = 0; tables.cells > model_.lattice.cell_count() && site < alphabet.sites(); ++site) {
    for (Index cell = 0; cell < tables.cells; ++cell)
      codes.set(site * tables.cells + cell, alphabet.wall(site));
  }
  task_.head().stale = Stale::kLattice;
  double* census = tables.census.in(busy());
  std::fill_n(census, tables.census_size, 0);
  for_each_site(model_.lattice, *mechanism_, [&](int site, std::int64_t index, Index own) {
    const State state = states == nullptr ? kEmpty : states[index];
    codes.set(own, alphabet.code(state, poses == nullptr ? kWhole : poses[index]));
    ++census[model_.census_index(site, state)];
  });
}

void Run::get_lattice(State* states, Pose* poses) const {
  const Alphabet& alphabet = mechanism_->outline().alphabet;
  const Codes codes(task_.tables(), busy());
  for_each_site(model_.lattice, *mechanism_, [&](int site, std::int64_t index, Index own) {
    states[index] = alphabet.state(site, codes.get(own));
    if (poses != nullptr) poses[index] = alphabet.pose(site, codes.get(own));
  });
}

Sites Run::sites() {
  states_.resize(Layout(model_.lattice).bytes());
  get_lattice(states_.data(), nullptr);
  return {model_.lattice, states_.data()};
}

std::vector<Pose> Run::poses() const {
  if (!model_.has_poses()) return {};
  std::vector<State> states(Layout(model_.lattice).bytes());
  std::vector<Pose> poses(states.size());
  get_lattice(states.data(), poses.data());
  return poses;
}

void Run::keep(Archive& archive) {
  const Tables& tables = task_.tables();
  const Layout layout(model_.lattice);
  std::vector<State> states(layout.bytes());
  std::vector<Pose> poses(model_.has_poses() ? layout.bytes() : 0);
  Pose* any_poses = poses.empty() ? nullptr : poses.data();
  get_lattice(states.data(), any_poses);
  keep_rows(archive, "states", layout, states);
  if (model_.has_poses()) keep_rows(archive, "poses", layout, poses);
  archive.keep("clock", task_.head().clock);
  archive.keep("ramp_window", window_);
  archive.keep_part("census_integral", Device::cpu(), tables.integral.in(busy()), 0, model_.census_size());
  archive.keep_part("reaction_events", Device::cpu(), events().data(), 0, tables.reactions);
  scaling_.keep(archive);
  if (!archive.restoring()) return;
  const auto is_pose = [&](Pose pose) { return pose >= 0 && pose < std::ssize(model_.stances); };
  if (std::ranges::max(states) >= model_.species_count() || !std::ranges::all_of(poses, is_pose))
    throw InputError("the checkpoint does not fit this case: its lattice holds other species");
  set_lattice(states.data(), any_poses);
  set_rates();
}

}  // namespace isobit::surface::events
