#include "isobit/flow/packing.hpp"

#include <cmath>

#include "isobit/io/arrays/array_file.hpp"

namespace isobit::flow {
namespace {

using Kind = ElementType::Kind;

std::vector<double> numbers(const ArrayInfo& array, std::string_view key) {
  const Attribute* attribute = array.attribute(key);
  return attribute != nullptr ? to_doubles(attribute->values) : std::vector<double>{};
}

// What the NetCDF library leaves where nothing was written.
std::vector<double> default_fills(const ElementType& type) {
  if (type.kind == Kind::kReal) return {9.9692099683868690e+36};
  if (type == ElementType{Kind::kSigned, 2}) return {-32767};
  if (type == ElementType{Kind::kSigned, 4}) return {-2147483647};
  return {};
}

// An attribute may be wider than its array, as a fill of -99.9 in double for an array of float.
double as_stored(const ArrayInfo& array, double value) {
  const bool narrows =
      array.type == ElementType{Kind::kReal, 4} && std::fabs(value) <= std::numeric_limits<float>::max();
  return narrows ? static_cast<float>(value) : value;
}

void read_limits(const ArrayInfo& array, std::string_view key, Packing& packing) {
  const std::vector<double> values = numbers(array, key);
  if (values.empty()) return;
  // Against the conventions, some reanalyses give the range of packed integers in unpacked units.
  const bool unpacked = array.type.kind != Kind::kReal && array.attribute(key)->type.kind == Kind::kReal &&
                        (packing.scale != 1 || packing.offset != 0);
  Packing::Range& range = unpacked ? packing.valid_unpacked : packing.valid_stored;
  const auto limit = [&](double value) {
    return unpacked ? value : as_stored(array, value < 0 ? value + packing.modulus : value);
  };
  if (key != "valid_max") range.low = limit(values.front());
  if (key != "valid_min") range.high = limit(values.back());
}

}  // namespace

Packing Packing::of(const ArrayInfo& array, const std::vector<double>& more_fills) {
  Packing packing;
  const Attribute* is_unsigned = array.attribute("_Unsigned");
  if (array.type.kind == Kind::kSigned && is_unsigned != nullptr && is_unsigned->text() == "true") {
    packing.modulus = std::ldexp(1.0, 8 * array.type.bytes);
  }
  for (const double scale : numbers(array, "scale_factor")) packing.scale = scale;
  for (const double offset : numbers(array, "add_offset")) packing.offset = offset;
  for (const char* key : {"valid_range", "valid_min", "valid_max"}) read_limits(array, key, packing);

  const bool has_fill = array.attribute("_FillValue") != nullptr || packing.modulus != 0;
  for (const auto& fills : {has_fill ? numbers(array, "_FillValue") : default_fills(array.type),
                            numbers(array, "missing_value"), more_fills}) {
    for (const double fill : fills) packing.fills.push_back(as_stored(array, fill));
  }
  return packing;
}

void Packing::unpack(std::span<const double> stored, double* __restrict values) const {
  constexpr double kGap = std::numeric_limits<double>::quiet_NaN();
  for (std::size_t n = 0; n < stored.size(); ++n) {
    const double whole = stored[n] < 0 ? stored[n] + modulus : stored[n];
    const double value = whole * scale + offset;
    const double in_range = whole < valid_stored.low || whole > valid_stored.high ? kGap : value;
    values[n] = in_range < valid_unpacked.low || in_range > valid_unpacked.high ? kGap : in_range * unit;
  }
  for (const double fill : fills) {
    for (std::size_t n = 0; n < stored.size(); ++n) values[n] = stored[n] == fill ? kGap : values[n];
  }
}

double Packing::unpack(double stored) const {
  double value = 0;
  unpack({&stored, 1}, &value);
  return value;
}

}  // namespace isobit::flow
