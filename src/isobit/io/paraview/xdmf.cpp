#include "isobit/io/paraview/xdmf.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/io/paraview/grid.hpp"
#include "isobit/io/text_file.hpp"

namespace isobit::paraview {
namespace {

constexpr std::int64_t kMostViews = 10'000;

/// One group, family or tracer of an array, or all of one that has none.
struct Field {
  std::string name;
  const ArrayInfo* array = nullptr;
  Shape corner;
  Shape box;

  bool is_in_time() const { return array->name.ends_with("snapshots"); }
};

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text) {
    const bool is_special = c == '&' || c == '<' || c == '>' || c == '"';
    if (is_special) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

void add_fields(const ArrayFile& result, const ArrayInfo& array, const Grid& grid,
                std::vector<Field>& fields) {
  Field field{array.name, &array, Shape(array.shape.size()), array.shape};
  if (field.is_in_time()) {
    field.name = array.name == "snapshots" ? "lattice" : array.name.substr(0, array.name.rfind('_'));
    field.box[0] = 1;
  }
  std::vector<std::string> space(array.dimensions.begin() + (field.is_in_time() ? 1 : 0),
                                 array.dimensions.end());
  const auto is_part = [](const std::string& name) {
    return name == "group" || name == "family" || name == "tracer";
  };
  std::erase_if(space, is_part);
  const bool is_place = array.name == "x" || array.name == "y" || array.name == array.dimensions[0];
  if (space != grid.dimensions() || is_place || !ViewFile::can_show(array)) return;
  const auto part = std::ranges::find_if(array.dimensions, is_part);
  if (part == array.dimensions.end()) return fields.push_back(field);

  const auto axis = part - array.dimensions.begin();
  const Elements labels = result.read(*result.find(*part));
  const auto* names = std::get_if<std::vector<std::string>>(&labels);
  for (std::int64_t index = 0; index < array.shape[axis]; ++index) {
    Field& one = fields.emplace_back(field);
    one.name += names != nullptr ? "_" + (*names)[index] : fmt::format("_{}_{}", *part, index + 1);
    one.corner[axis] = index;
    one.box[axis] = 1;
  }
}

std::string attribute_of(const Field& field, const Grid& grid, ViewFile& views) {
  return fmt::format("<Attribute Name=\"{}\" Center=\"{}\">{}</Attribute>\n", escaped(field.name),
                     grid.is_points() ? "Node" : "Cell",
                     views.add_view(*field.array, field.corner, field.box, grid.shape()));
}

// `shared` is the mesh, and what does not change.
std::string time_steps(const ArrayFile& result, std::vector<Field> fields, const Grid& grid,
                       const std::string& shared, ViewFile& views) {
  const std::vector<double> times = to_doubles(result.read(*result.find(fields[0].array->dimensions[0])));
  const std::int64_t stride = (std::ssize(times) * std::ssize(fields) - 1) / kMostViews + 1;
  std::string text = "<Grid Name=\"snapshots\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
  for (std::int64_t step = (std::ssize(times) - 1) % stride; step < std::ssize(times); step += stride) {
    text += fmt::format("<Grid Name=\"fields\">\n<Time Value=\"{}\"/>\n{}", times[step], shared);
    for (Field& field : fields) {
      field.corner[0] = step;
      text += attribute_of(field, grid, views);
    }
    text += "</Grid>\n";
  }
  return text + "</Grid>\n";
}

}  // namespace

std::vector<std::string> write_xdmf(const StagingFolder& folder) {
  const auto lock = lock_array_libraries();
  const std::unique_ptr<ArrayFile> result = open_array_file(folder.path(kArrayFile));
  const Grid grid(*result);
  if (!grid.can_be_written()) return {};
  std::vector<Field> fields;
  for (const ArrayInfo& array : result->arrays()) add_fields(*result, array, grid, fields);

  std::vector<std::string> names{kViewFile};
  const auto write = [&](const char* name, const std::string& grids) {
    append_to_file(folder.path(name),
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"3.0\">\n<Domain>\n" + grids +
                       "</Domain>\n</Xdmf>\n");
    names.emplace_back(name);
  };
  ViewFile views(folder.path(kViewFile));
  std::string shared = grid.write(views) + "\n";
  std::string attributes;
  std::vector<Field> changing;
  for (const Field& field : fields) {
    if (field.is_in_time()) {
      changing.push_back(field);
    } else {
      (field.name == "cell_kind" ? shared : attributes) += attribute_of(field, grid, views);
    }
  }
  if (!attributes.empty()) write(kFieldsFile, "<Grid Name=\"fields\">\n" + shared + attributes + "</Grid>\n");
  if (!changing.empty()) write(kSnapshotsFile, time_steps(*result, changing, grid, shared, views));
  views.close();
  return names;
}

}  // namespace isobit::paraview
