#include "isobit/reactor/mesh/plane.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace isobit::reactor {
namespace {

std::vector<int> colours_of(const Plane& plane, bool triangles) {
  std::vector<int> colours(plane.size());
  for (int cell = 0; cell < plane.size(); ++cell) {
    const Site& site = plane.sites[cell];
    std::uint32_t taken = 0;
    for (int side = 0; side < plane.sides; ++side) {
      const int other = plane.link(cell, side).cell;
      if (other != kNone && other < cell) taken |= 1U << colours[other];
    }
    const int chessboard = triangles ? site.half : (site.i + site.j) % 2;
    colours[cell] = (taken >> chessboard & 1U) == 0 ? chessboard : std::countr_one(taken | 3U);
  }
  return colours;
}

}  // namespace

std::vector<int> sort_by_colour(Plane& plane, bool triangles) {
  std::vector<int> places = colours_of(plane, triangles);
  std::vector<int> next((std::ranges::max(places) | 1) + 2);
  for (const int colour : places) ++next[colour + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Plane sorted{plane.sides, plane.sites, plane.links, next};
  for (int& place : places) place = next[place]++;
  for (int cell = 0; cell < plane.size(); ++cell) {
    sorted.sites[places[cell]] = plane.sites[cell];
    for (int side = 0; side < plane.sides; ++side) {
      Link link = plane.link(cell, side);
      if (link.cell != kNone) link.cell = places[link.cell];
      sorted.links[static_cast<std::size_t>(places[cell]) * plane.sides + side] = link;
    }
  }
  plane = std::move(sorted);
  return places;
}

SiteIndex::SiteIndex(const std::vector<Site>& sites) {
  for (const Site& site : sites) {
    end_ = {std::max(end_.i, site.i + 1), std::max(end_.j, site.j + 1), std::max(end_.half, site.half + 1)};
  }
  cells_.assign(static_cast<std::size_t>(end_.i) * end_.j * end_.half, kNone);
  for (int cell = 0; cell < std::ssize(sites); ++cell) cells_[index(sites[cell])] = cell;
}

std::vector<Site> SiteIndex::distinct_sites() const {
  std::vector<Site> sites;
  for (int j = 0; j < end_.j; ++j) {
    for (int i = 0; i < end_.i; ++i) {
      for (int half = 0; half < end_.half; ++half) {
        if (find({i, j, half}) != kNone) sites.push_back({i, j, half});
      }
    }
  }
  return sites;
}

}  // namespace isobit::reactor
