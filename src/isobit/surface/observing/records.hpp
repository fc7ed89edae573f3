#pragma once

#include <string>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/surface/tiles/share.hpp"

// The labels and the lattices that a run writes.
namespace isobit::surface {

std::vector<std::string> reaction_names(const Model& model);

/// The dimensions under which a lattice's states are recorded.
std::vector<Dimension> lattice_dimensions(const Lattice& lattice);

/// The names of species, reactions and gases, and the unit cell.
void record_labels(const Model& model, Recorder& recorder);

/// Appends the lattice to an array, which has the dimensions `leading` before those of the lattice. It takes
/// every rank.
void record_states(const Portion& portion, const std::string& name, std::vector<Dimension> leading,
                   Recorder& recorder);

/// Draws the lattice to scale; of a large one a corner, and of a solid one the lowest layer. It takes every
/// rank.
void draw_states(const Portion& portion, const std::string& name, Recorder& recorder);

}  // namespace isobit::surface
