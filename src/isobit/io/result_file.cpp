#include "isobit/io/result_file.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <map>

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/arrays/largest_box.hpp"
#include "isobit/io/hdf5_output.hpp"

namespace isobit {
namespace {

constexpr hsize_t kLargeLayerBytes = hsize_t{256} << 10;

struct Dataset {
  ArrayLayout layout;
  Hdf5Handle handle;
  std::vector<hsize_t> shape;
  hsize_t layer_size = 1;
  hsize_t written = 0;

  bool grows() const { return layout.dimensions[0].size == Dimension::kGrowing; }
  bool is_coordinate() const { return shape.size() == 1 && layout.dimensions[0].name == layout.name; }
};

// Chunks of whole rows where they fit, neither so small that their index dominates nor larger than the cache.
std::vector<hsize_t> chunk_shape(const std::vector<hsize_t>& shape) {
  constexpr hsize_t kFewestValues = 512;
  constexpr hsize_t kMostValues = hsize_t{1} << 17;
  std::vector<hsize_t> chunk(shape.size());
  hsize_t values = 1;
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
    const hsize_t size = std::max<hsize_t>(shape[axis], 1);
    const hsize_t parts = (size - 1) / std::max<hsize_t>(kMostValues / values, 1) + 1;
    chunk[axis] = (size - 1) / parts + 1;
    values *= chunk[axis];
  }
  chunk[0] = std::max<hsize_t>(kFewestValues / values, 1);
  return chunk;
}

}  // namespace

class ResultFile::Writer : Hdf5Output {
 public:
  explicit Writer(const std::filesystem::path& path) : Hdf5Output(path) {
    text_type_ = own(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(text_type_, H5T_VARIABLE));
    check(H5Tset_cset(text_type_, H5T_CSET_UTF8));
  }

  void append(const ArrayLayout& layout, std::span<const double> values) {
    append(layout, H5T_NATIVE_DOUBLE, values);
  }
  void append(const ArrayLayout& layout, std::span<const std::int64_t> values) {
    append(layout, H5T_NATIVE_INT64, values);
  }
  void append(const ArrayLayout& layout, std::span<const std::int32_t> values) {
    append(layout, H5T_NATIVE_INT32, values);
  }
  void append(const ArrayLayout& layout, std::span<const std::uint8_t> values) {
    append(layout, H5T_NATIVE_UINT8, values);
  }
  void append(const ArrayLayout& layout, std::span<const std::string> values) {
    std::vector<const char*> texts(values.size());
    std::ranges::transform(values, texts.begin(), &std::string::c_str);
    append(layout, text_type_, std::span<const char* const>(texts));
  }

  void close(const Value& attributes) {
    for (const std::string& key : attributes.keys()) set_attribute(file_, key, attributes.at(key));
    name_dimensions();
    close_unfinished();
  }

  void close_unfinished() {
    for (auto& [name, dataset] : datasets_) check(H5Dclose(dataset.handle.release()));
    check(H5Fclose(file_.release()));
  }

 private:
  void set_attribute(hid_t object, const std::string& name, const Value& value) const {
    const bool is_text = value.kind() == Value::Kind::kText;
    const hid_t type = is_text ? hid_t{text_type_} : H5T_NATIVE_INT64;
    const char* text = value.text().c_str();
    const std::int64_t integer = value.integer();
    const Hdf5Handle attribute =
        own(H5Acreate2(object, name.c_str(), type, own(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(attribute, type, is_text ? static_cast<const void*>(&text) : &integer));
  }

  Dataset create(const ArrayLayout& layout, hid_t type) const {
    Dataset dataset{layout, Hdf5Handle()};
    for (const Dimension& dimension : layout.dimensions) {
      if (!dataset.shape.empty()) dataset.layer_size *= dimension.size;
      dataset.shape.push_back(std::max<std::int64_t>(dimension.size, 0));
    }
    const Hdf5Handle properties = untimed(H5P_DATASET_CREATE);
    const Hdf5Handle access = own(H5Pcreate(H5P_DATASET_ACCESS));
    std::vector<hsize_t> limits = dataset.shape;
    if (dataset.grows()) {
      limits[0] = H5S_UNLIMITED;
      check(H5Pset_chunk(properties, static_cast<int>(limits.size()), chunk_shape(dataset.shape).data()));
      // Large layers go straight to the file. In HDF5's cache, each chunk would be cleared and copied first.
      if (type != text_type_ && dataset.layer_size * H5Tget_size(type) >= kLargeLayerBytes) {
        check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
        check(H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT));
      }
    }
    dataset.handle = own(H5Dcreate2(file_, layout.name.c_str(), type, space(dataset.shape, limits.data()),
                                    H5P_DEFAULT, properties, access));
    if (!layout.units.empty()) set_attribute(dataset.handle, "units", layout.units);
    if (!layout.description.empty()) set_attribute(dataset.handle, "long_name", layout.description);
    return dataset;
  }

  template <class T>
  void append(const ArrayLayout& layout, hid_t type, std::span<const T> values) {
    if (!datasets_.contains(layout.name)) datasets_.emplace(layout.name, create(layout, type));
    Dataset& dataset = datasets_.at(layout.name);
    if (values.empty()) return;
    const hsize_t layers = (dataset.written + values.size() - 1) / dataset.layer_size + 1;
    if (layers > dataset.shape[0]) {
      if (!dataset.grows()) throw std::logic_error("too many values for " + layout.name);
      dataset.shape[0] = layers;
      check(H5Dset_extent(dataset.handle, dataset.shape.data()));
    }
    while (!values.empty())
      values =
          values.subspan(write_box(dataset, type, static_cast<const void*>(values.data()), values.size()));
  }

  // Writes the largest box that starts at the next value and holds `count` values at most. Returns its size.
  hsize_t write_box(Dataset& dataset, hid_t type, const void* values, hsize_t count) const {
    const auto [corner, box, size] = largest_box(dataset.shape, dataset.written, count);
    const Hdf5Handle selection = space(dataset.shape);
    check(H5Sselect_hyperslab(selection, H5S_SELECT_SET, corner.data(), nullptr, box.data(), nullptr));
    check(H5Dwrite(dataset.handle, type, space(box), selection, H5P_DEFAULT, values));
    dataset.written += size;
    return size;
  }

  // The coordinate of a dimension, made as 0, 1, 2, ... if the solver gave none.
  const Dataset& coordinate(const Dimension& dimension, hsize_t size) {
    if (!datasets_.contains(dimension.name)) {
      std::vector<std::int64_t> indices(size);
      for (hsize_t index = 0; index < size; ++index) indices[index] = static_cast<std::int64_t>(index);
      append({dimension.name, {dimension}}, std::span<const std::int64_t>(indices));
    }
    const Dataset& scale = datasets_.at(dimension.name);
    if (!scale.is_coordinate() || scale.shape[0] != size)
      throw std::logic_error("arrays disagree on " + dimension.name);
    return scale;
  }

  void name_dimensions() {
    for (const auto& [name, dataset] : datasets_) {
      if (dataset.written != dataset.shape[0] * dataset.layer_size)
        throw std::logic_error("too few values for " + name);
      for (unsigned axis = 0; axis < dataset.shape.size(); ++axis) {
        const Dataset& scale = coordinate(dataset.layout.dimensions[axis], dataset.shape[axis]);
        if (H5DSis_scale(scale.handle) == 0) check(H5DSset_scale(scale.handle, scale.layout.name.c_str()));
        if (&scale != &dataset) check(H5DSattach_scale(dataset.handle, scale.handle, axis));
      }
    }
  }

  Hdf5Handle text_type_;
  std::map<std::string, Dataset> datasets_;
};

ResultFile::ResultFile(const std::filesystem::path& path) {
  const auto lock = lock_array_libraries();
  writer_ = std::make_unique<Writer>(path);
}

ResultFile::~ResultFile() {
  const auto lock = lock_array_libraries();
  writer_.reset();
}

void ResultFile::append(const ArrayLayout& layout, const ArrayValues& values) {
  const auto lock = lock_array_libraries();
  std::visit([&](auto span) { writer_->append(layout, span); }, values);
}

void ResultFile::close_unfinished() {
  const auto lock = lock_array_libraries();
  writer_->close_unfinished();
}

void ResultFile::close(const Value& attributes) {
  const auto lock = lock_array_libraries();
  writer_->close(attributes);
}

}  // namespace isobit
