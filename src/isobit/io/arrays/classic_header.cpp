// The header of a classic NetCDF file, by the format's specification. The library trusts its counts and
// types, crashes on wrong ones, and makes up zeros for values that lie past the end of the file.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "isobit/compute/errors.hpp"
#include "isobit/io/arrays/formats.hpp"

namespace isobit::arrays {
namespace {

// Sizes are reals so that damage cannot overflow them.
double padded(double bytes) { return 4 * std::ceil(bytes / 4); }

class ClassicHeader {
 public:
  explicit ClassicHeader(const std::filesystem::path& path)
      : path_(path), file_(path, std::ios::binary), left_(static_cast<double>(file_size(path))) {
    number(3);
    version_ = static_cast<int>(number(1));
  }

  /// The length that the file must have.
  double read() {
    const double records = count();
    for (auto left = list_length(); left > 0; --left) {
      skip_name();
      dimensions_.push_back(count());
      require(dimensions_.back() < 0x1p58);
    }
    skip_attributes();
    for (auto left = list_length(); left > 0; --left) read_variable();
    if (records == 0 || record_parts_.empty()) return fixed_end_;
    double record_bytes = 0;
    for (const double bytes : record_parts_)
      record_bytes += record_parts_.size() == 1 ? bytes : padded(bytes);
    return std::max(fixed_end_, first_record_end_ + (records - 1) * record_bytes);
  }

 private:
  void require(bool holds) const {
    if (!holds) throw InputError({path_.string()}, "is damaged or cut short in its header");
  }

  double number(int bytes) {
    require((left_ -= bytes) >= 0);
    std::uint64_t value = 0;
    for (int index = 0; index < bytes; ++index) value = value << 8 | static_cast<unsigned char>(file_.get());
    return static_cast<double>(value);
  }
  double count() { return number(version_ == 5 ? 8 : 4); }

  std::int64_t count_up_to(double most) {
    const double value = count();
    require(value <= most);
    return static_cast<std::int64_t>(value);
  }

  std::int64_t list_length() {
    number(4);
    return count_up_to(left_);
  }

  void skip(double bytes) {
    require((left_ -= padded(bytes)) >= 0);
    file_.ignore(static_cast<std::streamsize>(padded(bytes)));
  }

  void skip_name() {
    constexpr double kLongestName = 256;
    skip(static_cast<double>(count_up_to(kLongestName)));
  }

  double type_bytes() {
    constexpr std::array kBytes{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const double type = number(4);
    require(type >= 1 && type <= (version_ == 5 ? 11 : 6));
    return kBytes.at(static_cast<std::size_t>(type) - 1);
  }

  void skip_attributes() {
    for (auto left = list_length(); left > 0; --left) {
      skip_name();
      const double each = type_bytes();
      skip(each * count());
    }
  }

  void read_variable() {
    constexpr double kMostAxes = 1024;
    skip_name();
    bool has_records = false;
    double values = 1;
    for (auto left = count_up_to(kMostAxes); left > 0; --left) {
      const double length = dimensions_[count_up_to(static_cast<double>(dimensions_.size()) - 1)];
      has_records = has_records || length == 0;
      values *= std::max(length, 1.0);
      require(values < 0x1p58);
    }
    skip_attributes();
    const double bytes = values * type_bytes();
    count();  // the same size once more, capped for a large variable
    double& end = has_records ? first_record_end_ : fixed_end_;
    end = std::max(end, number(version_ == 1 ? 4 : 8) + bytes);
    if (has_records) record_parts_.push_back(bytes);
  }

  std::filesystem::path path_;
  std::ifstream file_;
  double left_;
  int version_ = 1;
  std::vector<double> dimensions_;
  std::vector<double> record_parts_;
  double fixed_end_ = 0;
  double first_record_end_ = 0;
};

}  // namespace

void check_classic_netcdf(const std::filesystem::path& path) {
  const double needed = ClassicHeader(path).read();
  if (static_cast<double>(file_size(path)) < needed) {
    throw InputError({path.string()},
                     fmt::format("is cut short: it has {} bytes of {:.0f}", file_size(path), needed));
  }
}

}  // namespace isobit::arrays
