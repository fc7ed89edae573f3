#include "isobit/surface/observing/earlier_result.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstring>

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/hdf5_input.hpp"
#include "isobit/surface/observing/records.hpp"

namespace isobit::surface {
namespace {

[[noreturn]] void refuse(const EarlierResult& result, const std::string& reason) {
  throw InputError(result.location, fmt::format("start.result: {} {}", result.file.string(), reason));
}

Hdf5Handle open_file(const EarlierResult& result) {
  Hdf5Handle file = open_for_reading(result.file);
  if (!file.is_valid()) refuse(result, "cannot be read as a result; name the folder of a finished run");
  return file;
}

std::vector<hsize_t> shape_of(hid_t dataset) {
  const Hdf5Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> shape(std::max(H5Sget_simple_extent_ndims(space), 0));
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  return shape;
}

std::string described(const std::vector<hsize_t>& shape) {
  std::string text;
  for (const hsize_t size : shape) text += (text.empty() ? "" : " x ") + std::to_string(size);
  return text;
}

// `read(type, pointers)` fills `count` pointers with texts that HDF5 allocates.
template <class Read>
std::vector<std::string> read_texts(const EarlierResult& result, std::size_t count, const Read& read) {
  const Hdf5Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  std::vector<char*> pointers(count);
  if (read(type, static_cast<void*>(pointers.data())) < 0) refuse(result, "is damaged; run its case again");
  std::vector<std::string> texts;
  for (char* pointer : pointers) {
    texts.emplace_back(pointer == nullptr ? "" : pointer);
    H5free_memory(pointer);
  }
  return texts;
}

}  // namespace

EarlierResult find_earlier_result(const std::filesystem::path& path, const Location& location,
                                  const Lattice& lattice) {
  std::error_code ignored;
  EarlierResult result{std::filesystem::is_directory(path, ignored) ? path / "result.h5" : path, location};
  const auto lock = lock_array_libraries();
  const Hdf5Handle file = open_file(result);
  const Hdf5Handle states(H5Dopen2(file, "lattice", H5P_DEFAULT));
  const Hdf5Handle species(H5Dopen2(file, "species", H5P_DEFAULT));
  const std::vector<hsize_t> names = shape_of(species);
  if (!states.is_valid() || names.size() != 1 || names[0] > kMostSpecies) {
    refuse(result, "holds no lattice; it must come from a surface run with output.lattice = true");
  }
  std::vector<hsize_t> wanted;
  for (const Dimension& dimension : lattice_dimensions(lattice)) wanted.push_back(dimension.size);
  if (shape_of(states) != wanted) {
    refuse(result,
           fmt::format("has a lattice of {} sites, and this case has {}; give both the same [lattice]",
                       described(shape_of(states)), described(wanted)));
  }
  result.species = read_texts(result, names[0], [&](hid_t type, void* texts) {
    return H5Dread(species, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, texts);
  });
  const std::string fingerprint =
      read_texts(result, 1,
                 [&](hid_t type, void* text) {
                   const Hdf5Handle attribute(H5Aopen(file, "fingerprint", H5P_DEFAULT));
                   return H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute))) == 1
                              ? H5Aread(attribute, type, text)
                              : -1;
                 })[0]
          .substr(0, 16);
  std::from_chars(fingerprint.data(), fingerprint.data() + fingerprint.size(), result.stamp, 16);
  return result;
}

void load_earlier_result(const EarlierResult& result, const Portion& portion) {
  const auto lock = lock_array_libraries();
  const Hdf5Handle file = open_file(result);
  const Hdf5Handle states(H5Dopen2(file, "lattice", H5P_DEFAULT));
  const Sites& sites = portion.sites();
  const Layout& layout = sites.layout();
  const auto count = static_cast<hsize_t>(portion.site_count());
  const Share& share = portion.share();
  std::vector<hsize_t> shape = shape_of(states);
  if (shape.empty()) refuse(result, "is damaged; run its case again");
  std::vector<hsize_t> corner(shape.size());
  corner[0] = share.first()[share.axis()];
  shape[0] = share.size()[share.axis()];
  const Hdf5Handle slab(H5Dget_space(states));
  H5Sselect_hyperslab(slab, H5S_SELECT_SET, corner.data(), nullptr, shape.data(), nullptr);
  const Hdf5Handle space(H5Screate_simple(1, &count, nullptr));
  if (H5Dread(states, H5T_NATIVE_UINT8, space, slab, H5P_DEFAULT, sites.row(0)) < 0)
    refuse(result, "is damaged; run its case again");
  // The rows came without gaps, so they are spread out from the last.
  for (std::int64_t row = layout.rows() - 1; row >= 0; --row) {
    State* first = sites.row(row);
    std::memmove(first, sites.row(0) + row * layout.row_sites(), layout.row_sites());
    for (State& state : std::span(first, layout.row_sites())) {
      if (state >= result.states.size())
        refuse(result, "has a site whose species it does not name; run its case again");
      state = result.states[state];
    }
  }
}

}  // namespace isobit::surface
