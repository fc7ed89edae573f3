#include "isobit/compute/errors.hpp"
#include "isobit/io/arrays/formats.hpp"

#if ISOBIT_HAS_NETCDF
#include <dlfcn.h>
#include <hdf5.h>
#include <netcdf.h>

#include <array>

namespace isobit::arrays {
namespace {

using Kind = ElementType::Kind;
using Name = std::array<char, NC_MAX_NAME + 1>;

void* library() {
  static void* const loaded = [] {
    void* const same_version = dlopen(ISOBIT_NETCDF_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    return same_version != nullptr ? same_version : dlopen("libnetcdf.so", RTLD_LAZY | RTLD_LOCAL);
  }();
  return loaded;
}

#define NETCDF(function) reinterpret_cast<decltype(&(function))>(dlsym(library(), #function))

// NetCDF does this only for the thread that first calls it.
void silence_its_hdf5() {
  static const auto set_report = NETCDF(H5Eset_auto2);
  if (set_report != nullptr) set_report(H5E_DEFAULT, nullptr, nullptr);
}

// A character variable comes as one string for each character.
ElementType element_type(nc_type type) {
  switch (type) {
    case NC_FLOAT: return {Kind::kReal, 4};
    case NC_DOUBLE: return {Kind::kReal, 8};
    case NC_BYTE: return {Kind::kSigned, 1};
    case NC_SHORT: return {Kind::kSigned, 2};
    case NC_INT: return {Kind::kSigned, 4};
    case NC_INT64: return {Kind::kSigned, 8};
    case NC_UBYTE: return {Kind::kUnsigned, 1};
    case NC_USHORT: return {Kind::kUnsigned, 2};
    case NC_UINT: return {Kind::kUnsigned, 4};
    case NC_UINT64: return {Kind::kUnsigned, 8};
    case NC_CHAR:
    case NC_STRING: return {Kind::kText};
    default: return {};
  }
}

template <class Stored, class Read>
int read_as(const Read& read, Elements& elements) {
  using Wide = std::conditional_t<std::is_floating_point_v<Stored>, double,
                                  std::conditional_t<std::is_signed_v<Stored>, std::int64_t, std::uint64_t>>;
  auto& values = std::get<std::vector<Wide>>(elements);
  if constexpr (sizeof(Stored) == sizeof(Wide)) return read(values.data());
  std::vector<Stored> stored(values.size());
  const int status = read(stored.data());
  values.assign(stored.begin(), stored.end());
  return status;
}

template <class Read>
int read_texts(nc_type type, const Read& read, std::vector<std::string>& texts) {
  std::string characters(type == NC_CHAR ? texts.size() : 0, '\0');
  std::vector<char*> strings(type == NC_STRING ? texts.size() : 0);
  const int status = type == NC_CHAR ? read(characters.data()) : read(static_cast<void*>(strings.data()));
  for (std::size_t i = 0; i < characters.size(); ++i)
    texts[i].assign(characters[i] != '\0' ? 1 : 0, characters[i]);
  for (std::size_t i = 0; i < strings.size(); ++i) texts[i] = strings[i] != nullptr ? strings[i] : "";
  NETCDF(nc_free_string)(strings.size(), strings.data());
  return status;
}

// `read(memory)` gives values in their stored type: the library's own conversions refuse infinities.
template <class Read>
int read_elements(nc_type type, const Read& read, Elements& elements) {
  switch (type) {
    case NC_FLOAT: return read_as<float>(read, elements);
    case NC_DOUBLE: return read_as<double>(read, elements);
    case NC_BYTE: return read_as<std::int8_t>(read, elements);
    case NC_SHORT: return read_as<std::int16_t>(read, elements);
    case NC_INT: return read_as<std::int32_t>(read, elements);
    case NC_INT64: return read_as<std::int64_t>(read, elements);
    case NC_UBYTE: return read_as<std::uint8_t>(read, elements);
    case NC_USHORT: return read_as<std::uint16_t>(read, elements);
    case NC_UINT: return read_as<std::uint32_t>(read, elements);
    case NC_UINT64: return read_as<std::uint64_t>(read, elements);
    default: return read_texts(type, read, std::get<std::vector<std::string>>(elements));
  }
}

class NetcdfFile : public ArrayFile {
 public:
  explicit NetcdfFile(const std::filesystem::path& path) : ArrayFile(path) {
    if (library() == nullptr)
      fail("needs " ISOBIT_NETCDF_LIBRARY
           ", which cannot be loaded; install NetCDF (on Debian or Ubuntu, libnetcdf-dev)");
    // The library would take a relative name such as "http://..." for an address.
    check(NETCDF(nc_open)(std::filesystem::absolute(path).c_str(), NC_NOWRITE, &file_.id));
    add_group(file_.id, "");
  }

 private:
  struct Closer {
    int id = -1;
    ~Closer() {
      const auto lock = lock_array_libraries();
      if (id >= 0) NETCDF(nc_close)(id);
    }
  };
  struct Source {
    int group, variable;
    nc_type type;
  };

  void check(int status) const {
    if (status != NC_NOERR) fail(std::string("cannot be read: ") + NETCDF(nc_strerror)(status));
  }

  std::vector<Attribute> attributes_of(int group, int variable) const {
    int count = 0;
    check(NETCDF(nc_inq_varnatts)(group, variable, &count));
    std::vector<Attribute> attributes;
    for (int index = 0; index < count; ++index) {
      Name name{};
      nc_type type = NC_NAT;
      std::size_t length = 0;
      check(NETCDF(nc_inq_attname)(group, variable, index, name.data()));
      check(NETCDF(nc_inq_att)(group, variable, name.data(), &type, &length));
      Attribute attribute{name.data(), element_type(type)};
      if (attribute.type.kind == Kind::kUnreadable) length = 0;
      attribute.values = make_elements(attribute.type.kind, length);
      const auto read = [&](void* memory) {
        return NETCDF(nc_get_att)(group, variable, name.data(), memory);
      };
      if (length > 0) check(read_elements(type, read, attribute.values));
      if (type == NC_CHAR) {
        std::string text;
        for (const std::string& character : std::get<std::vector<std::string>>(attribute.values))
          text += character;
        attribute.values = std::vector{text};
      }
      attributes.push_back(std::move(attribute));
    }
    return attributes;
  }

  void add_variable(int group, int variable, const std::string& prefix) {
    Name name{};
    nc_type type = NC_NAT;
    int rank = 0;
    check(NETCDF(nc_inq_var)(group, variable, name.data(), &type, &rank, nullptr, nullptr));
    ArrayInfo array{.name = prefix + name.data(),
                    .type = element_type(type),
                    .attributes = attributes_of(group, variable)};
    std::vector<int> dimensions(rank);
    check(NETCDF(nc_inq_vardimid)(group, variable, dimensions.data()));
    for (const int dimension : dimensions) {
      std::size_t length = 0;
      check(NETCDF(nc_inq_dim)(group, dimension, name.data(), &length));
      array.shape.push_back(static_cast<std::int64_t>(length));
      array.dimensions.emplace_back(name.data());
    }
    int storage = NC_CONTIGUOUS;
    std::vector<std::size_t> chunk(rank);
    check(NETCDF(nc_inq_var_chunking)(group, variable, &storage, chunk.data()));
    if (storage == NC_CHUNKED) array.chunk.assign(chunk.begin(), chunk.end());
    add_array(std::move(array));
    sources_.push_back({group, variable, type});
  }

  void add_group(int group, const std::string& prefix) {
    add_attributes(prefix, attributes_of(group, NC_GLOBAL));
    int count = 0;
    check(NETCDF(nc_inq_nvars)(group, &count));
    for (int variable = 0; variable < count; ++variable) add_variable(group, variable, prefix);
    check(NETCDF(nc_inq_grps)(group, &count, nullptr));
    std::vector<int> children(count);
    check(NETCDF(nc_inq_grps)(group, nullptr, children.data()));
    for (const int child : children) {
      Name name{};
      check(NETCDF(nc_inq_grpname)(child, name.data()));
      add_group(child, prefix + name.data() + "/");
    }
  }

  void read_box(std::size_t array, const Shape& corner, const Shape& size,
                Elements& elements) const override {
    const auto lock = lock_array_libraries();
    silence_its_hdf5();
    const Source& source = sources_[array];
    const std::vector<std::size_t> start(corner.begin(), corner.end());
    const std::vector<std::size_t> count(size.begin(), size.end());
    const auto read = [&](void* memory) {
      return NETCDF(nc_get_vara)(source.group, source.variable, start.data(), count.data(), memory);
    };
    check(read_elements(source.type, read, elements));
  }

  Closer file_;
  std::vector<Source> sources_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_netcdf(const std::filesystem::path& path) {
  return std::make_unique<NetcdfFile>(path);
}

}  // namespace isobit::arrays
#else
std::unique_ptr<isobit::ArrayFile> isobit::arrays::open_netcdf(const std::filesystem::path& path) {
  throw InputError({path.string()},
                   "is a classic NetCDF file; build isobit with -DISOBIT_NETCDF=ON to read it");
}
#endif
