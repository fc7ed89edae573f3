#pragma once

#include <optional>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/reactor/solve/flux.hpp"

namespace isobit::reactor {

/// Records the coordinates, the flux times `unit` and its power density, a layer at a time, and draws them.
/// Returns the largest power density.
double record_fields(const Flux& flux, double unit, Recorder& recorder);

void record_adjoint(const Flux& flux, Recorder& recorder);

/// Records the families, and the precursors of flowing fuel times `unit`, for each cm^3.
void record_precursors(const Flux& flux, double unit, Recorder& recorder);

struct CellScale {
  double factor = 1;
  bool per_volume = false;
};

/// Appends a field of a level to an array, with 0 outside the problem. The mesh's dimensions follow those of
/// `layout`, and then `last`, if a cell has several values.
void record_cells(const Mesh& mesh, ArrayLayout layout, const Field<double>& values,
                  const std::optional<Dimension>& last, Recorder& recorder, const CellScale& scale = {});

/// The shape that `record_cells` gives a field.
std::vector<std::int64_t> shape_of_cells(const Mesh& mesh, const std::optional<Dimension>& last);

/// Undoes `record_cells`, for a field that one rank holds.
std::vector<double> stored_cells(const Mesh& mesh, std::span<const double> shown, const CellScale& scale);

}  // namespace isobit::reactor
