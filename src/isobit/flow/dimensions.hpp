#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "isobit/flow/mesh.hpp"
#include "isobit/flow/named_array.hpp"

namespace isobit::flow {

/// The keys that may stand in a component's table or, for all components, in [velocity].
struct FileSettings {
  Setting component;
  Setting shared;

  std::optional<Setting> find(std::string_view key) const {
    return component.has(key) ? component.find(key) : shared.find(key);
  }
};

/// A dimension of an array.
struct FileDimension {
  int position = -1;
  std::string name;
  std::int64_t size = 1;
  const ArrayInfo* coordinate = nullptr;

  /// Unpacked. There must be a coordinate.
  std::vector<double> values(const ArrayFile& file) const;
};

/// What each dimension of a velocity's array stands for.
struct Layout {
  std::array<FileDimension, 3> axes;
  FileDimension time;  ///< its position is -1 if there is none
  Shape corner;        ///< the chosen item of every other dimension
};

/// Goes by the CF attributes, then by customary names, and then by the order (time, z, y, x).
Layout find_layout(const ArrayFile& file, const ArrayInfo& array, const Domain& domain,
                   const FileSettings& settings);

}  // namespace isobit::flow
