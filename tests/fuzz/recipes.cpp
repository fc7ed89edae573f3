#include "recipes.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/hdf5_handle.hpp"
#include "isobit/io/words.hpp"

namespace isobit::test {
namespace {

constexpr double kMostWritten = 1e4;

Hdf5Handle type_named(std::string_view name, std::size_t text_size) {
  Hdf5Handle type(H5Tcopy(name == "f4"   ? H5T_NATIVE_FLOAT
                          : name == "i4" ? H5T_NATIVE_INT32
                          : name == "u1" ? H5T_NATIVE_UINT8
                          : name == "f8" ? H5T_NATIVE_DOUBLE
                                         : H5T_C_S1));
  if (H5Tget_class(type) == H5T_STRING) H5Tset_size(type, name == "words" ? H5T_VARIABLE : text_size + 1);
  if (name == "words") H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

void write_line(hid_t file, const std::vector<std::string_view>& head, std::string_view tail) {
  const std::string name(head[0].substr(0, head[0].find('@')));
  const std::vector<std::string_view> views = words_of(tail);
  const std::vector<std::string> words(views.begin(), views.end());
  if (head[1] == "axes") {
    const Hdf5Handle array(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
    for (unsigned axis = 0; axis < words.size(); ++axis) H5DSset_label(array, axis, words[axis].c_str());
    return;
  }
  std::vector<hsize_t> shape;
  double count = 1;
  for (std::size_t axis = 2; axis < head.size(); ++axis) {
    shape.push_back(static_cast<hsize_t>(std::clamp(fortran_number(head[axis]).value_or(1), 0.0, 1e15)));
    count *= static_cast<double>(shape.back());
  }
  const bool is_attribute = name.size() < head[0].size();
  if (count > (is_attribute ? kMostWritten / 10 : 1e18) || shape.size() > 8) return;
  const auto rank = static_cast<int>(shape.size());
  const Hdf5Handle space(H5Screate_simple(rank, shape.data(), nullptr));
  const Hdf5Handle type = type_named(head[1], tail.size());
  const bool is_text = H5Tget_class(type) == H5T_STRING;
  std::vector<double> numbers;
  std::string texts;
  std::vector<const char*> pointers;
  for (std::size_t index = 0; count <= kMostWritten && index < static_cast<std::size_t>(count); ++index) {
    pointers.push_back(words.empty() ? "" : words[index % words.size()].c_str());
    numbers.push_back(std::strtod(pointers.back(), nullptr));
    if (is_text) texts += std::string(tail) + '\0';
  }
  const hid_t memory = is_text ? hid_t{type} : H5T_NATIVE_DOUBLE;
  const void* values = is_text ? static_cast<const void*>(texts.data()) : numbers.data();
  if (head[1] == "words") values = static_cast<const void*>(pointers.data());
  if (is_attribute) {
    const std::string key(head[0].substr(name.size() + 1));
    const Hdf5Handle owner(H5Oopen(file, name.empty() ? "." : name.c_str(), H5P_DEFAULT));
    const Hdf5Handle attribute(H5Acreate2(owner, key.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
    if (!numbers.empty()) H5Awrite(attribute, memory, values);
    return;
  }
  const Hdf5Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  const Hdf5Handle array(H5Dcreate2(file, name.c_str(), type, space, links, H5P_DEFAULT, H5P_DEFAULT));
  if (!numbers.empty()) H5Dwrite(array, memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
}

}  // namespace

void write_hdf5(const std::string& recipe, const std::filesystem::path& path) {
  const auto lock = lock_array_libraries();
  const Hdf5Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  for (const std::string_view line : lines_of(recipe)) {
    const std::size_t sign = line.find('=');
    const std::vector<std::string_view> head = words_of(line.substr(0, sign));
    constexpr std::size_t kLongest = 1000;
    if (sign != std::string_view::npos && head.size() >= 2 && line.size() < kLongest)
      write_line(file, head, trimmed(line.substr(sign + 1)));
  }
}

std::string npy_bytes(std::string header, int count) {
  header += '\n';
  std::string bytes = std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header;
  for (int index = 0; index < count; ++index) {
    const auto value = std::bit_cast<std::array<char, 4>>(0.25F * static_cast<float>(index % 7));
    bytes.append(value.begin(), value.end());
  }
  return bytes;
}

}  // namespace isobit::test
