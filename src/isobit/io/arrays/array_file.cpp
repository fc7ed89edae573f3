#include "isobit/io/arrays/array_file.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <functional>
#include <numeric>
#include <system_error>

#include "isobit/compute/errors.hpp"
#include "isobit/io/arrays/formats.hpp"
#include "isobit/io/arrays/largest_box.hpp"

namespace isobit {
namespace {

using Kind = ElementType::Kind;

enum class Format : std::uint8_t { kUnknown, kNpy, kClassicNetcdf, kHdf5 };

Format format_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError({path.string()}, "cannot be read: " + std::generic_category().message(errno));
  // Looking into a pipe would use up its start.
  if (!std::filesystem::is_regular_file(path)) return Format::kUnknown;
  std::string start(6, ' ');
  file.read(start.data(), std::ssize(start));
  if (start == "\x93NUMPY") return Format::kNpy;
  if (start.starts_with("CDF\1") || start.starts_with("CDF\2") || start.starts_with("CDF\5")) {
    return Format::kClassicNetcdf;
  }
  const auto lock = lock_array_libraries();
  return arrays::is_hdf5(path) ? Format::kHdf5 : Format::kUnknown;
}

template <class Item>
const Item* named(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

Elements arrays::make_elements(Kind kind, std::size_t count) {
  switch (kind) {
    case Kind::kReal: return std::vector<double>(count);
    case Kind::kSigned: return std::vector<std::int64_t>(count);
    case Kind::kUnsigned: return std::vector<std::uint64_t>(count);
    default: return std::vector<std::string>(count);
  }
}

std::string ElementType::name() const {
  if (!is_number()) return kind == Kind::kText ? "text" : "an unsupported type";
  return (kind == Kind::kReal ? "float" : kind == Kind::kSigned ? "int" : "uint") + std::to_string(8 * bytes);
}

std::vector<double> to_doubles(Elements elements) {
  if (auto* reals = std::get_if<std::vector<double>>(&elements)) return std::move(*reals);
  if (auto* whole = std::get_if<std::vector<std::int64_t>>(&elements)) return {whole->begin(), whole->end()};
  if (auto* whole = std::get_if<std::vector<std::uint64_t>>(&elements)) return {whole->begin(), whole->end()};
  return {};
}

std::string Attribute::text() const {
  const auto* texts = std::get_if<std::vector<std::string>>(&values);
  return texts == nullptr || texts->empty() ? "" : texts->front();
}

std::int64_t volume(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

Shape index_at(std::int64_t position, const Shape& shape) {
  Shape index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    index[axis] = position % shape[axis];
  return index;
}

std::int64_t ArrayInfo::size() const { return volume(shape); }

const Attribute* ArrayInfo::attribute(std::string_view key) const { return named(attributes, key); }

const ArrayInfo* ArrayFile::find(std::string_view name) const { return named(arrays_, name); }

const Attribute* ArrayFile::attribute(std::string_view key) const { return named(attributes_, key); }

Elements ArrayFile::read(const ArrayInfo& array, const Shape& corner, const Shape& size) const {
  if (array.type.kind == Kind::kUnreadable) {
    fail(array.name + " has an unsupported type; save it as text, integers or floats of up to 64 bits");
  }
  bool inside = corner.size() == array.shape.size() && size.size() == array.shape.size();
  for (std::size_t axis = 0; inside && axis < size.size(); ++axis) {
    inside = corner[axis] >= 0 && size[axis] >= 0 && corner[axis] + size[axis] <= array.shape[axis];
  }
  if (!inside) throw std::out_of_range("a box outside " + array.name);
  Elements elements = arrays::make_elements(array.type.kind, volume(size));
  if (volume(size) > 0) read_box(&array - arrays_.data(), corner, size, elements);
  return elements;
}

Elements ArrayFile::read_range(const ArrayInfo& array, std::int64_t first, std::int64_t count) const {
  if (first < 0 || count < 0 || first + count > array.size())
    throw std::out_of_range("a range outside " + array.name);
  if (count == 0) return arrays::make_elements(array.type.kind, 0);
  const auto [corner, size, done] = largest_box(array.shape, first, count);
  Elements elements = read(array, corner, size);
  if (done == count) return elements;
  const Elements rest = read_range(array, first + done, count - done);
  std::visit(
      [&]<class Values>(Values& values) {
        values.insert(values.end(), std::get<Values>(rest).begin(), std::get<Values>(rest).end());
      },
      elements);
  return elements;
}

void ArrayFile::add_array(ArrayInfo array, bool is_elsewhere) {
  double size = 1;
  for (const std::int64_t length : array.shape)
    size *= static_cast<double>(length == 0 ? 1 : static_cast<std::uint64_t>(length));
  if (size > 0x1p58) fail("is damaged: " + array.name + " has an impossible shape");
  // HDF5 stores nothing for what was never written, and deflate packs at most 1032 bytes into one.
  const std::uintmax_t bytes = is_elsewhere || size <= 0x1p24 ? 0 : std::filesystem::file_size(path_);
  if (bytes > 0 && static_cast<double>(array.size()) > 0x1p24 + 4096.0 * static_cast<double>(bytes)) {
    fail("is damaged or was never filled: " + array.name + " has " + std::to_string(array.size()) +
         " values by its shape, and the file has " + std::to_string(bytes) + " bytes");
  }
  array.dimensions.resize(array.shape.size());
  arrays_.push_back(std::move(array));
}

void ArrayFile::add_attributes(const std::string& prefix, std::vector<Attribute> attributes) {
  for (Attribute& attribute : attributes) {
    attribute.name.insert(0, prefix);
    attributes_.push_back(std::move(attribute));
  }
}

void ArrayFile::fail(const std::string& message) const { throw InputError({path_.string()}, message); }

std::unique_lock<std::recursive_mutex> lock_array_libraries() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  // HDF5's clean-up at exit crashes on a file that could not be closed. Its reports, which each thread must
  // turn off for itself, would fill the screen.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

bool is_array_file(const std::filesystem::path& path) { return format_of(path) != Format::kUnknown; }

std::unique_ptr<ArrayFile> open_array_file(const std::filesystem::path& path) {
  const auto lock = lock_array_libraries();
  switch (format_of(path)) {
    case Format::kNpy: return arrays::open_npy(path);
    case Format::kClassicNetcdf: arrays::check_classic_netcdf(path); return arrays::open_netcdf(path);
    case Format::kHdf5:
      return ISOBIT_HAS_NETCDF != 0 && arrays::is_netcdf4(path) ? arrays::open_netcdf(path)
                                                                : arrays::open_hdf5(path);
    default: throw InputError({path.string()}, "is not a .npy, HDF5 or NetCDF file");
  }
}

}  // namespace isobit
