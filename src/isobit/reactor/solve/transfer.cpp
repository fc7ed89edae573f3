#include "isobit/reactor/solve/transfer.hpp"

#include "isobit/reactor/solve/launch_cells.hpp"

namespace isobit::reactor {
namespace {

std::vector<double> layer_ratios(const Grid& fine, const Grid& coarse, const std::vector<int>& starts) {
  const auto gap = [](const std::vector<double>& widths, int above) {
    const std::size_t count = widths.size();
    return widths[above % count] + widths[(above + count - 1) % count];
  };
  std::vector<double> ratios(starts.size());
  for (int layer = 0; layer <= coarse.layers() && coarse.layers() > 1; ++layer) {
    const bool wall = coarse.walls[2][layer % coarse.layers()];
    ratios[layer] = wall ? 1 : gap(fine.widths[2], starts[layer]) / gap(coarse.widths[2], layer);
  }
  return ratios;
}

double plane_ratio(const Grid& fine, const Coarsening& coarsening, const FineLink& across) {
  const Link& link = fine.plane.link(across.cell, across.side - kAxialSides);
  // What a void loses to its walls does not fall as they are cut more coarsely.
  if (fine.has_wall(across.cell, link)) return 1;
  const int other_axis = fine.plane.link(link.cell, link.back).axis;
  const auto gap = [&](const Grid& grid, int cell, int other) {
    return grid.width(cell, link.axis) + grid.width(other, other_axis);
  };
  return gap(fine, across.cell, across.other) /
         gap(coarsening.grid, coarsening.cell_parents[across.cell], coarsening.cell_parents[across.other]);
}

}  // namespace

Transfer::Transfer(const Level& fine, const Coarsening& coarsening)
    : share_(fine.device(), fine.slab(), coarsening.layer_parents,
             coarsening.grid.cells() * fine.shape().groups),
      cell_parents_(fine.device(), coarsening.cell_parents) {
  const Buckets cells(coarsening.cell_parents, coarsening.grid.plane.size());
  child_starts_ = Buffer<int>(fine.device(), cells.starts);
  children_ = Buffer<int>(fine.device(), cells.members);
  list_layers(fine, coarsening);
  list_links(fine.device(), fine.grid(), coarsening, cells);
}

// The tables count the layers of each level from the start of its slab.
void Transfer::list_layers(const Level& fine, const Coarsening& coarsening) {
  const Device& device = fine.device();
  const auto part = [](auto values, const Slab& slab, int more, int origin) {
    for (auto& value : values) value -= origin;
    return std::vector(values.begin() + slab.first, values.begin() + slab.first + slab.count + more);
  };
  const Slab held = share_.held();
  const std::vector<int> starts = Buckets(coarsening.layer_parents, held.total).starts;
  layer_parents_ = Buffer<int>(device, part(coarsening.layer_parents, fine.slab(), 0, held.first));
  layer_starts_ = Buffer<int>(device, part(starts, held, 1, fine.slab().first));
  layer_ratios_ =
      Buffer<double>(device, part(layer_ratios(fine.grid(), coarsening.grid, starts), held, 1, 0));
  if (device.ranks().count() == 1) return;
  const Slab& made = share_.made();
  const Slab& slab = fine.slab();
  const auto plan = [&](int first, int last) {
    return LayerMoves(device.ranks(), slab, first, made.count == 0 ? 0 : last - first, fine.grid().periodic);
  };
  const int slab_end = slab.first + slab.count;
  const int first = starts[made.first];
  const int last = starts[made.first + made.count];
  fetches_ = {plan(slab_end, last), plan(slab_end + 1, last + 1), plan(first - 1, last + 1),
              first - 1 - slab.first};
}

// The flux's first halo is up to date. Of the rows that are not children, only the axial inflows are read.
void Transfer::fetch(Level& fine) const {
  if (!fetches_) return;
  const int above = fine.slab().count;
  move_layers(fetches_->beyond, above + 1, fine.flux());
  if (fine.emission() != nullptr) move_layers(fetches_->child, above, *fine.emission());
  Field<double>* rows = fine.rows().by_cell();
  if (rows == nullptr) return;
  move_layers(fetches_->child, above, *rows);
  const RowShape& shape = fine.shape();
  move_layers(fetches_->around, fetches_->first_around, *rows, [&](int) {
    const std::size_t groups = shape.groups;
    return Stripe::of<double>(shape.size(), groups * (groups + RowShape::kVectors), kAxialSides * groups);
  });
}

void Transfer::list_links(const Device& device, const Grid& fine, const Coarsening& coarsening,
                          const Buckets& cells) {
  const Plane& coarse = coarsening.grid.plane;
  const std::vector<int>& parents = coarsening.cell_parents;
  std::vector<FineLink> links;
  links.reserve(fine.plane.links.size());
  std::vector<int> starts{0};
  std::vector<double> ratios(coarse.links.size(), 1);
  // For each side of a coarse cell, and then for its inside.
  std::vector<std::vector<FineLink>> lists(coarse.sides + 1);
  for (int parent = 0; parent < coarse.size(); ++parent) {
    for (const int cell : cells.of(parent)) {
      for (int side = 0; side < fine.plane.sides; ++side) {
        const Link& link = fine.plane.link(cell, side);
        // A link inside a coarse cell is listed from one of its ends.
        if (link.cell == kNone || (parents[link.cell] == parent && link.cell <= cell)) continue;
        int list = 0;
        while (list < coarse.sides && coarse.link(parent, list).cell != parents[link.cell]) ++list;
        lists[list].push_back({cell, link.cell, static_cast<std::uint8_t>(kAxialSides + side),
                               static_cast<std::uint8_t>(kAxialSides + link.back)});
      }
    }
    for (int side = 0; side <= coarse.sides; ++side) {
      if (side < coarse.sides && !lists[side].empty())
        ratios[parent * coarse.sides + side] = plane_ratio(fine, coarsening, lists[side].back());
      for (const FineLink& link : lists[side]) links.push_back(link);
      starts.push_back(static_cast<int>(links.size()));
      lists[side].clear();
    }
  }
  link_starts_ = Buffer<int>(device, starts);
  links_ = Buffer<FineLink>(device, links);
  plane_ratios_ = Buffer<double>(device, ratios);
}

void Transfer::stiffen() {
  for (Buffer<double>* buffer : {&plane_ratios_, &layer_ratios_}) {
    std::vector<double> ratios = buffer->to_vector();
    for (double& ratio : ratios) ratio = ratio > 0 ? 1 : 0;
    buffer->upload(ratios);
  }
}

void Transfer::restrict_to(Level& coarse, Level& fine) const {
  const Family family{child_starts_.data(), children_.data(),     layer_starts_.data(), link_starts_.data(),
                      links_.data(),        plane_ratios_.data(), layer_ratios_.data()};
  fetch(fine);
  const Slab& made = share_.made();
  constexpr int kWeight = 10;
  with_few_groups(fine.shape().groups, [&](auto groups) {
    launch_cells(fine.device(), {coarse.extent().x, made.count}, fine.shape().groups,
                 Restrict<groups>{fine.view(), coarse.view(), family, made.first - coarse.slab().first},
                 kWeight);
  });
  share_.gather(coarse.rows().by_cell()->data(), coarse.rows().by_cell()->layer_size());
  // The kernel has set only the layers that it made.
  if (fetches_ || coarse.grid().periodic) coarse.fill(coarse.flux(), 1);
}

void Transfer::prolong_to(Level& fine, Level& coarse) const {
  with_groups(fine.shape().groups, [&](auto groups) {
    launch_cells(fine.device(), fine.extent(), fine.shape().groups,
                 Prolong<groups>{fine.view(), coarse.view(), cell_parents_.data(), layer_parents_.data()});
  });
  fine.exchange_halos(fine.flux());
}

}  // namespace isobit::reactor
