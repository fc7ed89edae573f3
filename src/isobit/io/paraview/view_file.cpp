#include "isobit/io/paraview/view_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isobit/io/staging_folder.hpp"

namespace isobit::paraview {
namespace {

std::vector<hsize_t> unsigned_sizes(const Shape& shape) { return {shape.begin(), shape.end()}; }

std::string data_item(const std::string& name, const Shape& shape, const char* type, int bytes) {
  return fmt::format(
      R"(<DataItem Format="HDF" NumberType="{}" Precision="{}" Dimensions="{}">{}:/{}</DataItem>)", type,
      bytes, fmt::join(shape, " "), kViewFile, name);
}

}  // namespace

// A view that stays in HDF5's cache holds thirty times the memory that it counts for.
ViewFile::ViewFile(const std::filesystem::path& path) : Hdf5Output(path) {
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  check(H5Fget_mdc_config(file_, &cache));
  cache.initial_size = cache.min_size = cache.max_size = std::size_t{128} << 10;
  check(H5Fset_mdc_config(file_, &cache));
}

void ViewFile::write(const std::string& name, const Shape& shape, hid_t type, const void* values) {
  Hdf5Handle dataset = own(H5Dcreate2(file_, name.c_str(), type, space(unsigned_sizes(shape)), H5P_DEFAULT,
                                      untimed(H5P_DATASET_CREATE), H5P_DEFAULT));
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  check(H5Dclose(dataset.release()));
}

std::string ViewFile::add(const std::string& name, const Shape& shape, std::span<const double> values) {
  write(name, shape, H5T_NATIVE_DOUBLE, values.data());
  return data_item(name, shape, "Float", 8);
}

std::string ViewFile::add(const std::string& name, const Shape& shape, std::span<const float> values) {
  write(name, shape, H5T_NATIVE_FLOAT, values.data());
  return data_item(name, shape, "Float", 4);
}

std::string ViewFile::add(const std::string& name, const Shape& shape, std::span<const std::int32_t> values) {
  write(name, shape, H5T_NATIVE_INT32, values.data());
  return data_item(name, shape, "Int", 4);
}

bool ViewFile::can_show(const ArrayInfo& array) {
  return array.type == ElementType{ElementType::Kind::kReal, 8} ||
         array.type == ElementType{ElementType::Kind::kUnsigned, 1};
}

std::string ViewFile::add_view(const ArrayInfo& array, const Shape& corner, const Shape& box,
                               const Shape& shape) {
  const Hdf5Handle source = space(unsigned_sizes(array.shape));
  check(H5Sselect_hyperslab(source, H5S_SELECT_SET, unsigned_sizes(corner).data(), nullptr,
                            unsigned_sizes(box).data(), nullptr));
  const Hdf5Handle view = space(unsigned_sizes(shape));
  const Hdf5Handle properties = untimed(H5P_DATASET_CREATE);
  check(H5Pset_virtual(properties, view, kArrayFile, array.name.c_str(), source));
  const bool is_real = array.type.kind == ElementType::Kind::kReal;
  const std::string name = fmt::format("view_{}", views_++);
  own(H5Dcreate2(file_, name.c_str(), is_real ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT8, view, H5P_DEFAULT,
                 properties, H5P_DEFAULT));
  return data_item(name, shape, is_real ? "Float" : "UChar", is_real ? 8 : 1);
}

void ViewFile::close() { check(H5Fclose(file_.release())); }

}  // namespace isobit::paraview
