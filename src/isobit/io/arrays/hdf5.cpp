#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "isobit/io/arrays/formats.hpp"
#include "isobit/io/arrays/stored_doubles.hpp"
#include "isobit/io/hdf5_input.hpp"

namespace isobit::arrays {
namespace {

using Kind = ElementType::Kind;
/// Reads into memory of a given type, and returns HDF5's status.
using Reader = std::function<herr_t(hid_t memory_type, void* memory)>;

ElementType element_type(hid_t type) {
  const auto bytes = static_cast<int>(H5Tget_size(type));
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING) return {Kind::kText};
  if (kind == H5T_ENUM) return element_type(Hdf5Handle(H5Tget_super(type)));
  if (bytes > 8 || (kind != H5T_FLOAT && kind != H5T_INTEGER)) return {};
  if (kind == H5T_FLOAT) return {Kind::kReal, bytes};
  return {H5Tget_sign(type) == H5T_SGN_NONE ? Kind::kUnsigned : Kind::kSigned, bytes};
}

bool read_texts(hid_t stored, const Reader& read, std::vector<std::string>& texts) {
  if (H5Tis_variable_str(stored) > 0) {
    std::vector<char*> pointers(texts.size());
    if (read(stored, static_cast<void*>(pointers.data())) < 0) return false;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      texts[i] = pointers[i] != nullptr ? pointers[i] : "";
      H5free_memory(pointers[i]);
    }
    return true;
  }
  const std::size_t width = H5Tget_size(stored);
  const Hdf5Handle padded(H5Tcopy(stored));
  H5Tset_strpad(padded, H5T_STR_NULLPAD);
  std::string block(texts.size() * width, '\0');
  if (read(padded, block.data()) < 0) return false;
  for (std::size_t i = 0; i < texts.size(); ++i)
    texts[i].assign(&block[i * width], strnlen(&block[i * width], width));
  return true;
}

bool read_elements(hid_t stored, const Reader& read, Elements& elements) {
  if (auto* values = std::get_if<0>(&elements)) return read(H5T_NATIVE_DOUBLE, values->data()) >= 0;
  if (auto* values = std::get_if<1>(&elements)) return read(H5T_NATIVE_INT64, values->data()) >= 0;
  if (auto* values = std::get_if<2>(&elements)) return read(H5T_NATIVE_UINT64, values->data()) >= 0;
  return read_texts(stored, read, std::get<3>(elements));
}

// HDF5's functions that give a name return its length when they have no buffer.
std::string name_from(const std::function<ssize_t(char*, std::size_t)>& get) {
  std::string name(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
  get(name.data(), name.size() + 1);
  return name;
}

std::vector<std::string> dimension_names(hid_t dataset, const std::string& name, std::size_t rank) {
  if (rank == 1 && H5DSis_scale(dataset) > 0) return {name.substr(name.rfind('/') + 1)};
  std::vector<std::string> names(rank);
  for (unsigned axis = 0; axis < rank; ++axis) {
    const auto take_name = [](hid_t, unsigned, hid_t scale, void* found) {
      const std::string path = name_from(std::bind_front(H5Iget_name, scale));
      *static_cast<std::string*>(found) = path.substr(path.rfind('/') + 1);
      return 1;
    };
    H5DSiterate_scales(dataset, axis, nullptr, take_name, &names[axis]);
    if (names[axis].empty()) names[axis] = name_from(std::bind_front(H5DSget_label, dataset, axis));
  }
  return names;
}

// What dimension scales and NetCDF keep for themselves.
bool is_bookkeeping(const std::string& attribute, hid_t object) {
  if (attribute == "CLASS" || attribute == "NAME")
    return H5Iget_type(object) == H5I_DATASET && H5DSis_scale(object) > 0;
  return attribute == "DIMENSION_LIST" || attribute == "DIMENSION_LABELS" || attribute == "REFERENCE_LIST" ||
         attribute.starts_with("_Netcdf4") || attribute == "_NCProperties" || attribute == "_nc3_strict";
}

class Hdf5File : public ArrayFile {
 public:
  explicit Hdf5File(const std::filesystem::path& path)
      : ArrayFile(path), bytes_(path), file_(open_for_reading(path)) {
    std::vector<std::string> names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* found) {
      static_cast<std::vector<std::string>*>(found)->emplace_back(name);
      return 0;
    };
    if (!file_.is_valid() || H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, collect, &names) < 0) {
      fail("is damaged, cut short, or still being written");
    }
    add_attributes("", attributes_of(file_));
    for (const std::string& name : names) {
      const Hdf5Handle object(H5Oopen(file_, name.c_str(), H5P_DEFAULT));
      if (!object.is_valid()) add_unreadable(name);
      if (H5Iget_type(object) == H5I_GROUP) add_attributes(name + "/", attributes_of(object));
      if (H5Iget_type(object) == H5I_DATASET) add_dataset(name, object);
    }
  }

  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File() override {
    const auto lock = lock_array_libraries();
    sources_.clear();
    open_ = Hdf5Handle();
    file_ = Hdf5Handle();
  }

 private:
  struct Source {
    std::string dataset;
    std::vector<std::string> members;  // the way into nested compounds, innermost first
    Hdf5Handle type;
    bool is_elsewhere = false;
    std::optional<StoredDoubles> doubles;
  };

  std::vector<Attribute> attributes_of(hid_t object) const {
    std::vector<Attribute> attributes;
    for (hsize_t index = 0;; ++index) {
      const Hdf5Handle handle(
          H5Aopen_by_idx(object, ".", H5_INDEX_NAME, H5_ITER_INC, index, H5P_DEFAULT, H5P_DEFAULT));
      if (!handle.is_valid()) return attributes;
      const Hdf5Handle type(H5Aget_type(handle));
      Attribute attribute{
          name_from([&](char* to, std::size_t size) { return H5Aget_name(handle, size, to); }),
          element_type(type)};
      if (is_bookkeeping(attribute.name, object)) continue;
      const hssize_t count = attribute.type.kind == Kind::kUnreadable
                                 ? 0
                                 : H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(handle)));
      attribute.values = make_elements(attribute.type.kind, std::max<hssize_t>(count, 0));
      if (count > 0 && !read_elements(type, std::bind_front(H5Aread, hid_t{handle}), attribute.values)) {
        fail("cannot read the attribute " + attribute.name);
      }
      attributes.push_back(std::move(attribute));
    }
  }

  // A link that leads nowhere.
  void add_unreadable(const std::string& name) {
    add_array({.name = name});
    sources_.emplace_back();
  }

  void add_dataset(const std::string& name, hid_t dataset) {
    const std::string scale_name =
        H5DSis_scale(dataset) > 0 ? name_from(std::bind_front(H5DSget_scale_name, dataset)) : "";
    if (scale_name.starts_with("This is a netCDF dimension but not a netCDF variable")) return;
    const Hdf5Handle space(H5Dget_space(dataset));
    std::array<hsize_t, H5S_MAX_RANK> lengths{};
    const int rank = H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
    if (rank < 0) fail("is damaged at " + name);
    ArrayInfo array{name, Shape(lengths.begin(), lengths.begin() + rank),
                    dimension_names(dataset, name, rank)};
    if (H5Sget_simple_extent_type(space) == H5S_NULL) array.shape = {0};
    const Hdf5Handle storage(H5Dget_create_plist(dataset));
    if (H5Pget_chunk(storage, rank, lengths.data()) > 0) {
      array.chunk.assign(lengths.begin(), lengths.begin() + rank);
    }
    array.attributes = attributes_of(dataset);
    const auto file_of = [](hid_t object) { return name_from(std::bind_front(H5Fget_name, object)); };
    const bool is_linked = file_of(dataset) != file_of(file_);
    const bool is_elsewhere =
        is_linked || H5Pget_layout(storage) == H5D_VIRTUAL || H5Pget_external_count(storage) > 0;
    add_members(array, {name,
                        {},
                        Hdf5Handle(H5Dget_type(dataset)),
                        is_elsewhere,
                        is_elsewhere ? std::nullopt : StoredDoubles::of(dataset, array)});
  }

  void add_members(ArrayInfo array, Source source) {
    if (H5Tget_class(source.type) != H5T_COMPOUND) {
      array.type = element_type(source.type);
      add_array(std::move(array), source.is_elsewhere);
      sources_.push_back(std::move(source));
      return;
    }
    const std::string prefix = array.name + ".";
    for (int index = 0; index < H5Tget_nmembers(source.type); ++index) {
      const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(source.type, index),
                                                                 H5free_memory);
      Source member{source.dataset, source.members, Hdf5Handle(H5Tget_member_type(source.type, index)),
                    source.is_elsewhere};
      member.members.emplace(member.members.begin(), name.get());
      array.name = prefix + name.get();
      add_members(array, std::move(member));
    }
  }

  void read_box(std::size_t array, const Shape& corner, const Shape& size,
                Elements& elements) const override {
    const Source& source = sources_[array];
    if (source.doubles && source.doubles->read_run(bytes_, corner, size, std::get<0>(elements))) return;
    const auto lock = lock_array_libraries();
    if (source.dataset != open_name_) {
      open_ = Hdf5Handle(H5Dopen2(file_, source.dataset.c_str(), H5P_DEFAULT));
      open_name_ = source.dataset;
    }
    if (source.doubles && source.doubles->read_chunk(open_, corner, size, std::get<0>(elements))) return;
    const std::vector<hsize_t> start(corner.begin(), corner.end());
    const std::vector<hsize_t> count(size.begin(), size.end());
    const Hdf5Handle selection(H5Dget_space(open_));
    const Hdf5Handle box(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
    if (!count.empty())
      H5Sselect_hyperslab(selection, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    const auto read = [&](hid_t element, void* memory) {
      Hdf5Handle type(H5Tcopy(element));
      for (const std::string& member : source.members) {
        Hdf5Handle outer(H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
        H5Tinsert(outer, member.c_str(), 0, type);
        type = std::move(outer);
      }
      return H5Dread(open_, type, box, selection, H5P_DEFAULT, memory);
    };
    if (!read_elements(source.type, read, elements)) {
      fail("cannot read " + arrays()[array].name +
           ": it is damaged, or compressed by a filter that is not in HDF5_PLUGIN_PATH");
    }
  }

  BinaryFile bytes_;
  Hdf5Handle file_;
  std::vector<Source> sources_;
  // The last dataset read stays open, and with it its cache of chunks.
  mutable Hdf5Handle open_;
  mutable std::string open_name_;
};

}  // namespace

bool is_hdf5(const std::filesystem::path& path) { return H5Fis_hdf5(path.c_str()) > 0; }

bool is_netcdf4(const std::filesystem::path& path) {
  const Hdf5Handle file = open_for_reading(path);
  return H5Aexists(file, "_NCProperties") > 0 || H5Aexists(file, "_nc3_strict") > 0;
}

std::unique_ptr<ArrayFile> open_hdf5(const std::filesystem::path& path) {
  return std::make_unique<Hdf5File>(path);
}

}  // namespace isobit::arrays
