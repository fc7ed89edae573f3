#include "isobit/surface/observing/lattice_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "isobit/compute/tasks.hpp"
#include "isobit/io/arrays/array_file.hpp"
#include "isobit/surface/observing/records.hpp"

namespace isobit::surface {

SpeciesKey SpeciesKey::usual(const Model& model, const std::string& name, const Location& location) {
  SpeciesKey key{location, name, std::vector<State>(model.species.size())};
  std::iota(key.states.begin(), key.states.end(), kEmpty);
  return key;
}

void SpeciesKey::require_shape(const Lattice& lattice, const std::vector<std::int64_t>& shape) const {
  std::vector<std::int64_t> sizes;
  std::vector<std::string> axes;
  for (const Dimension& dimension : lattice_dimensions(lattice)) {
    sizes.push_back(dimension.size);
    axes.push_back(dimension.name);
  }
  if (shape == sizes) return;
  throw InputError(location,
                   fmt::format("{}: the array has the shape ({}), and needs ({}), for ({})", name,
                               fmt::join(shape, ", "), fmt::join(sizes, ", "), fmt::join(axes, ", ")));
}

std::vector<State> SpeciesKey::decode(const Model& model, std::span<const double> numbers) const {
  std::vector<State> decoded;
  decoded.reserve(numbers.size());
  for (const double number : numbers) {
    if (!(number >= 0 && number < static_cast<double>(states.size())) || number != std::floor(number)) {
      std::vector<std::string> meanings;
      meanings.reserve(states.size());
      for (const State state : states)
        meanings.push_back(fmt::format("{} for {}", meanings.size(), model.species[state]));
      throw InputError(location, fmt::format("{}: a site holds {}, which is no species; use {}", name, number,
                                             fmt::join(meanings, ", ")));
    }
    const State state = decoded.emplace_back(states[static_cast<std::size_t>(number)]);
    if (model.feet[state] > 1) {
      throw InputError(location,
                       fmt::format("{}: {} covers several sites, and an array does not say which belong "
                                   "together; start with it under [[start.molecules]]",
                                   name, model.species[state]));
    }
  }
  return decoded;
}

void LatticeArray::load(const Model& model, const Portion& portion, const Device& host) const {
  const std::unique_ptr<ArrayFile> source = open_array_file(file);
  const ArrayInfo* array = source->find(variable);
  if (array == nullptr)
    throw InputError(key.location, key.name + ": the file has changed since the case was read");
  key.require_shape(model.lattice, array->shape);
  const std::int64_t length = array->lies_in_order() ? 1 << 15 : 1 << 20;
  for_each_task(host, pieces(portion.site_count(), length), [&](std::int64_t piece, int /*worker*/) {
    const std::int64_t done = piece * length;
    const std::int64_t count = std::min(length, portion.site_count() - done);
    portion.put(
        done, key.decode(model, to_doubles(source->read_range(*array, portion.first_site() + done, count))));
  });
}

}  // namespace isobit::surface
