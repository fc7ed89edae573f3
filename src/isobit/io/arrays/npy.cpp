#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <sstream>

#include "isobit/io/arrays/formats.hpp"
#include "isobit/io/binary_file.hpp"

namespace isobit::arrays {
namespace {

using Kind = ElementType::Kind;
static_assert(std::endian::native == std::endian::little);

// IEEE binary16.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return (bits >> 15) != 0 ? -size : size;
  }
};

template <class Stored, class Wide>
void widen(const std::vector<char>& bytes, Wide* values, std::int64_t stride) {
  for (std::size_t i = 0; i < bytes.size() / sizeof(Stored); ++i) {
    Stored stored;
    std::memcpy(&stored, &bytes[i * sizeof(Stored)], sizeof(Stored));
    values[i * stride] = static_cast<Wide>(stored);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

// Widens whichever of the stored types has `size` bytes.
template <class... Stored, class Wide>
void widen_one_of(int size, const std::vector<char>& bytes, Wide* values, std::int64_t stride) {
  ((sizeof(Stored) == static_cast<std::size_t>(size) ? widen<Stored>(bytes, values, stride) : void()), ...);
}

class NpyFile : public ArrayFile {
 public:
  explicit NpyFile(const std::filesystem::path& path) : ArrayFile(path), file_(path) {
    const std::string header = read_header();
    ArrayInfo array{.name = "array"};
    std::string lengths = between(header, "shape", '(', ')');
    std::ranges::replace_if(lengths, [](char c) { return c == ',' || c == 'L'; }, ' ');
    std::istringstream words(lengths);
    for (std::int64_t length = 0; words >> length;) array.shape.push_back(length);
    if (!words.eof()) fail("is damaged: its header has no valid shape");
    array.column_major = between(header, "fortran_order", ':', ',').find("True") != std::string::npos;
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
      axes_.push_back(array.column_major ? axis : array.shape.size() - 1 - axis);
    }
    read_type(between(header, "descr", ':', ','), array);
    add_array(array);
    const auto needed = static_cast<std::uintmax_t>(data_start_ + array.size() * array.type.bytes);
    const std::uintmax_t size = std::filesystem::file_size(path);
    if (size < needed)
      fail("is cut short: it has " + std::to_string(size) + " bytes of " + std::to_string(needed));
    if (size > needed) fail("has data after its array; save each array in a file of its own");
  }

 private:
  std::string read_header() {
    unsigned char start[12] = {};
    if (!file_.read(0, std::as_writable_bytes(std::span(start)))) fail("is cut short in its header");
    const int length_bytes = start[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, start + 8, length_bytes);
    std::string header(std::min(length, 1U << 20), ' ');
    if (!file_.read(8 + length_bytes, std::as_writable_bytes(std::span(header))))
      fail("is cut short in its header");
    data_start_ = std::int64_t{8} + length_bytes + length;
    std::ranges::replace(header, '}', ',');
    return header;
  }

  // A value in the header, which is a Python dictionary.
  std::string between(const std::string& header, const std::string& key, char open, char close) const {
    const std::size_t first = header.find(open, header.find(key));
    const std::size_t last = header.find(close, first);
    if (last == std::string::npos) fail("is damaged: its header lacks " + key);
    return header.substr(first + 1, last - first - 1);
  }

  void read_type(std::string code, ArrayInfo& array) {
    std::erase_if(code, [](char c) { return c == ' ' || c == '\'' || c == '"'; });
    big_endian_ = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.erase(0, 1);
    if (code == "c8" || code == "c16") {
      axes_.insert(axes_.begin(), array.shape.size());
      array.shape.push_back(2);
      array.dimensions.resize(axes_.size());
      array.dimensions.back() = "real_imaginary";
      code = code == "c8" ? "f4" : "f8";
    }
    if (code.size() != 2 ||
        std::string_view("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8").find(code) == std::string::npos) {
      fail("holds records, text, objects or long doubles; save an array of plain numbers, or use HDF5");
    }
    array.type = {code[0] == 'f'   ? Kind::kReal
                  : code[0] == 'i' ? Kind::kSigned
                                   : Kind::kUnsigned,
                  code[1] - '0'};
  }

  void read_box(std::size_t, const Shape& corner, const Shape& size, Elements& elements) const override {
    const ArrayInfo& array = arrays()[0];
    Shape stride(size.size(), 1);  // in `elements`
    for (std::size_t axis = size.size(); axis-- > 1;) stride[axis - 1] = stride[axis] * size[axis];

    // A run is contiguous in the file and evenly spaced in `elements`.
    const std::int64_t run_stride = axes_.empty() ? 1 : stride[axes_[0]];
    std::int64_t run = 1;
    std::size_t joined = 0;
    for (bool whole = true; whole && joined < axes_.size() && stride[axes_[joined]] == run * run_stride;
         ++joined) {
      run *= size[axes_[joined]];
      whole = size[axes_[joined]] == array.shape[axes_[joined]];
    }

    double* const in_place = array.type.name() == "float64" && !big_endian_ && run_stride == 1
                                 ? std::get<std::vector<double>>(elements).data()
                                 : nullptr;
    std::vector<char> bytes(in_place != nullptr ? 0 : run * array.type.bytes);
    const std::int64_t runs = size.empty() ? 1 : stride[0] * size[0] / run;
    for (std::int64_t index = 0; index < runs; ++index) {
      std::int64_t from = 0;
      std::int64_t to = 0;
      std::int64_t rest = index;
      std::int64_t file_stride = 1;
      for (std::size_t rank = 0; rank < axes_.size(); ++rank) {
        const std::size_t axis = axes_[rank];
        const std::int64_t count = rank < joined ? 1 : size[axis];
        from += (corner[axis] + rest % count) * file_stride;
        to += rest % count * stride[axis];
        rest /= count;
        file_stride *= array.shape[axis];
      }
      const auto room = in_place != nullptr ? std::as_writable_bytes(std::span(in_place + to, run))
                                            : std::as_writable_bytes(std::span(bytes));
      if (!file_.read(data_start_ + from * array.type.bytes, room)) fail("cannot be read");
      if (in_place == nullptr) decode(bytes, elements, to, run_stride);
    }
  }

  void decode(std::vector<char>& bytes, Elements& elements, std::int64_t first, std::int64_t stride) const {
    const int size = arrays()[0].type.bytes;
    for (auto at = bytes.begin(); big_endian_ && at != bytes.end(); at += size) std::reverse(at, at + size);
    if (auto* reals = std::get_if<std::vector<double>>(&elements)) {
      widen_one_of<Half, float, double>(size, bytes, reals->data() + first, stride);
    } else if (auto* integers = std::get_if<std::vector<std::int64_t>>(&elements)) {
      widen_one_of<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(size, bytes,
                                                                          integers->data() + first, stride);
    } else {
      widen_one_of<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
          size, bytes, std::get<std::vector<std::uint64_t>>(elements).data() + first, stride);
    }
  }

  BinaryFile file_;
  std::int64_t data_start_ = 0;
  bool big_endian_ = false;
  std::vector<std::size_t> axes_;  // the fastest in the file first
};

}  // namespace

std::unique_ptr<ArrayFile> open_npy(const std::filesystem::path& path) {
  return std::make_unique<NpyFile>(path);
}

}  // namespace isobit::arrays
