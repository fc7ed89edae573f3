#include "isobit/reactor/nodal/response_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace isobit::reactor {

ResponseTable::ResponseTable(const Device& device, const Mesh& mesh)
    : responses_(mesh), nodes_(device, responses_.nodes()) {}

void ResponseTable::follow(bool same_kinds) {
  known_ = {};
  if (responses_.follow(same_kinds)) nodes_ = Buffer<Node>(nodes_.device(), responses_.nodes());
}

double ResponseTable::update(double lambda, double allowed) {
  auto& [newest, older] = known_;
  if (newest.matrices.empty()) sensitivity_ = responses_.sensitivity();
  const double step = sensitivity_ * std::fabs(lambda - newest.lambda);
  if (!newest.matrices.empty() && holds_newest_ && step == 0) return 0;
  // Far outside the two points, the line would magnify their rounding.
  const double share = (lambda - newest.lambda) / (older.lambda - newest.lambda);
  const double error = step * sensitivity_ * std::fabs(lambda - older.lambda);
  holds_newest_ = older.matrices.empty() || !(error <= allowed && std::fabs(share) < 100);
  if (holds_newest_) {
    older = std::exchange(newest, {});
    newest = {lambda, responses_.evaluate(nodes_.device().host(), lambda)};
    if (newest.matrices.size() > matrices_.size())
      matrices_ = Buffer<double>(nodes_.device(), newest.matrices.size());
    matrices_.upload(newest.matrices);
    return 0;
  }
  // In pieces that stay in the cache.
  std::vector<double> piece(std::min<std::size_t>(newest.matrices.size(), 1 << 16));
  for (std::size_t first = 0; first < newest.matrices.size(); first += piece.size()) {
    piece.resize(std::min(piece.size(), newest.matrices.size() - first));
    for (std::size_t i = 0; i < piece.size(); ++i)
      piece[i] =
          newest.matrices[first + i] + share * (older.matrices[first + i] - newest.matrices[first + i]);
    matrices_.upload(piece, first);
  }
  return error;
}

}  // namespace isobit::reactor
