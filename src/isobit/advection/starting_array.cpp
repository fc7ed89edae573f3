#include "isobit/advection/starting_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isobit/flow/named_array.hpp"
#include "isobit/flow/packing.hpp"

namespace isobit::advection {

StartingArray StartingArray::named_by(const Setting& table, const flow::Domain& domain) {
  table.allow_only({"file", "variable"});
  const auto [file, array] = flow::open_named_array(table, {"density"});
  Shape wanted;
  for (int axis = domain.dimensions - 1; axis >= 0; --axis) wanted.push_back(domain.axes[axis].cells);
  if (array->shape != wanted) {
    table.fail(fmt::format("the array has the shape ({}), but the grid needs ({}), with {} last",
                           fmt::join(array->shape, ", "), fmt::join(wanted, ", "), domain.axis_name(0)));
  }
  // Where the file has coordinates, they must be those of the cells.
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const flow::Axis& along = domain.axes[axis];
    const ArrayInfo* coordinate = file->find(array->dimensions[domain.dimensions - 1 - axis]);
    if (coordinate == nullptr || !coordinate->type.is_number() || coordinate->size() != along.cells) continue;
    for (const int cell : {0, along.cells - 1}) {
      const double found = to_doubles(file->read_range(*coordinate, cell, 1)).front();
      if (std::fabs(found - along.edge(cell + 0.5)) <= 0.01 * along.spacing()) continue;
      table.fail(
          fmt::format("the file has {} = {:.9g} where the grid has the centre {:.9g}; regrid the array",
                      coordinate->name, found, along.edge(cell + 0.5)));
    }
  }
  return {file->path(), array->name};
}

void StartingArray::load(Field<double>& values) const {
  const std::unique_ptr<ArrayFile> file = open_array_file(path);
  const ArrayInfo* array = file->find(variable);
  if (array == nullptr || array->size() != values.slab().total * values.layer_size()) {
    throw InputError({path.string()}, "has changed since the case was read");
  }
  const flow::Packing packing = flow::Packing::of(*array);
  // Small pieces stay in a cache, but would each unpack the same chunks or pick through the same columns.
  const std::int64_t length = array->lies_in_order() ? 1 << 17 : 1 << 22;
  const std::int64_t start = values.slab().first * values.layer_size();
  for (std::int64_t first = 0; first < values.size(); first += length) {
    const std::vector<double> stored =
        to_doubles(file->read_range(*array, start + first, std::min(length, values.size() - first)));
    std::vector<double> piece(stored.size());
    packing.unpack(stored, piece.data());
    values.upload(piece, first);
  }
}

}  // namespace isobit::advection
