#include "isobit/reactor/import/case_tree.hpp"

#include <algorithm>

#include "isobit/reactor/mesh/catalogue.hpp"

namespace isobit::reactor {

Value located(Value value, const Location& where) {
  value.location = where;
  return value;
}

std::string map_text(const std::vector<std::string>& names, std::size_t columns) {
  const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
  std::string text;
  for (std::size_t index = 0; index < names.size(); ++index) {
    text += std::string(width - names[index].size(), ' ') + names[index] +
            ((index + 1) % columns == 0 ? "\n" : " ");
  }
  return text;
}

void set_maps(const std::vector<std::vector<std::string>>& layers, std::size_t columns, Value& geometry) {
  if (layers.size() == 1) {
    geometry["map"] = map_text(layers[0], columns);
    return;
  }
  Catalogue numbers;
  Value maps;
  std::vector<std::string> names;
  for (const std::vector<std::string>& layer : layers) {
    const std::string text = map_text(layer, columns);
    const auto name = [](std::size_t number) { return "plane" + std::to_string(number + 1); };
    names.push_back(name(numbers.number(text, [&] { maps[name(maps.keys().size())] = text; })));
  }
  geometry["layers"] = names;
  geometry["maps"] = maps;
}

}  // namespace isobit::reactor
