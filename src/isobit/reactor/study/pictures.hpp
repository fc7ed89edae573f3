#pragma once

#include <span>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/reactor/mesh/mesh.hpp"

namespace isobit::reactor {

/// The power density seen from above, or all of it in one or two dimensions. A tall map shows means of
/// layers.
class PowerPicture {
 public:
  /// `layer_size` is the number of densities in each layer.
  PowerPicture(const Mesh& mesh, std::size_t layer_size);

  void add(int layer, std::span<const double> densities);
  void draw(Recorder& recorder);

 private:
  const Mesh& mesh_;
  int per_row_;
  std::vector<double> heat_;
  std::vector<double> height_;
};

/// Records and draws the relative power of each region of the map.
void record_map(const Mesh& mesh, const std::vector<double>& powers, Recorder& recorder);

}  // namespace isobit::reactor
