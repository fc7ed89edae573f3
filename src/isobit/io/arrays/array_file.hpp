#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace isobit {

/// How a file stores an element.
struct ElementType {
  enum class Kind : std::uint8_t { kReal, kSigned, kUnsigned, kText, kUnreadable };

  Kind kind = Kind::kUnreadable;
  int bytes = 0;  ///< 0 unless a number

  bool is_number() const { return bytes > 0; }
  /// As NumPy spells it: float32, int16, uint8; or text.
  std::string name() const;
  friend bool operator==(const ElementType&, const ElementType&) = default;
};

/// Values in row-major order, widened without loss. The alternatives follow ElementType::Kind.
using Elements = std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::uint64_t>,
                              std::vector<std::string>>;

/// Exact, except for integers beyond 2^53. Text gives nothing.
std::vector<double> to_doubles(Elements elements);

struct Attribute {
  std::string name;
  ElementType type;
  Elements values;

  /// The first string, or nothing if it holds numbers.
  std::string text() const;
};

using Shape = std::vector<std::int64_t>;

std::int64_t volume(const Shape& shape);
/// The index along each axis of a row-major position.
Shape index_at(std::int64_t position, const Shape& shape);

struct ArrayInfo {
  /// "u", or "group/u". A member of an HDF5 compound is "u.member"; the array of a .npy file is "array".
  std::string name;
  Shape shape;                          ///< slowest first; none for a scalar
  std::vector<std::string> dimensions;  ///< a name for each axis, empty where the file gives none
  ElementType type;
  std::vector<Attribute> attributes;
  // How it is stored, which affects only the speed of reading.
  bool column_major = false;
  Shape chunk;  ///< what is compressed together; none if the array is in one piece

  std::int64_t size() const;
  /// Whether it is stored as it is read, so that small pieces cost no more than their share.
  bool lies_in_order() const { return chunk.empty() && !column_major; }
  /// Null if absent.
  const Attribute* attribute(std::string_view key) const;
};

/// A .npy, HDF5 or NetCDF file, read a piece at a time. Values come as stored: nothing is scaled or masked.
/// Every failure is an InputError that names the file. Any threads may read at once.
class ArrayFile {
 public:
  virtual ~ArrayFile() = default;

  const std::filesystem::path& path() const { return path_; }
  const std::vector<ArrayInfo>& arrays() const { return arrays_; }
  /// The file's own attributes; those of a group are named "group/name".
  const std::vector<Attribute>& attributes() const { return attributes_; }
  /// Both are null if absent.
  const ArrayInfo* find(std::string_view name) const;
  const Attribute* attribute(std::string_view key) const;

  /// The box of `size` elements along each axis from `corner`. `array` is one of `arrays()`.
  Elements read(const ArrayInfo& array, const Shape& corner, const Shape& size) const;
  /// `count` elements from the row-major position `first`.
  Elements read_range(const ArrayInfo& array, std::int64_t first, std::int64_t count) const;
  Elements read(const ArrayInfo& array) const { return read_range(array, 0, array.size()); }

 protected:
  explicit ArrayFile(std::filesystem::path path) : path_(std::move(path)) {}

  /// Fills `elements`, which has the box's size and the array's kind. The box is valid and not empty.
  virtual void read_box(std::size_t array, const Shape& corner, const Shape& size,
                        Elements& elements) const = 0;

  /// `is_elsewhere` if other files hold its values.
  void add_array(ArrayInfo array, bool is_elsewhere = false);
  void add_attributes(const std::string& prefix, std::vector<Attribute> attributes);
  [[noreturn]] void fail(const std::string& message) const;

 private:
  std::filesystem::path path_;
  std::vector<ArrayInfo> arrays_;
  std::vector<Attribute> attributes_;
};

/// Hold this while calling HDF5 or NetCDF, which keep state of their own for the whole process.
std::unique_lock<std::recursive_mutex> lock_array_libraries();

/// Whether a file holds one of these formats. Its contents decide, not its name.
bool is_array_file(const std::filesystem::path& path);

std::unique_ptr<ArrayFile> open_array_file(const std::filesystem::path& path);

}  // namespace isobit
