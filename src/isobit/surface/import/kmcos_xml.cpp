#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "isobit/io/words.hpp"
#include "isobit/surface/import/kmcos.hpp"

namespace isobit::surface::kmcos {
namespace {

class XmlReader {
 public:
  XmlReader(const std::string& text, std::string file) : file_(std::move(file)) {
    for (const std::string_view line : lines_of(text)) line_starts_.push_back(line.data() - text.data());
    if (const pugi::xml_parse_result result = xml_.load_buffer(text.data(), text.size()); !result)
      throw InputError(location_at(result.offset), fmt::format("not valid XML: {}", result.description()));
  }

  Document read() const {
    const pugi::xml_node root = xml_.child("kmc");
    if (!root) throw InputError({file_}, "is XML, but not a kmcos model, whose outer element is <kmc>");
    const pugi::xml_node lattice = root.child("lattice");
    Document document{.file = file_,
                      .dimension = text_of(root.child("meta"), "model_dimension"),
                      .cell_size = text_of(lattice, "cell_size"),
                      .default_species = root.child("species_list").attribute("default_species").value(),
                      .default_layer = lattice.attribute("default_layer").value()};
    for (const pugi::xml_node species : root.child("species_list").children("species"))
      document.species.push_back(text_of(species, "name"));
    for (const pugi::xml_node parameter : root.child("parameter_list").children("parameter"))
      document.parameters.push_back({parameter.attribute("name").value(), text_of(parameter, "value")});
    for (const pugi::xml_node layer : lattice.children("layer")) {
      for (const pugi::xml_node site : layer.children("site")) {
        document.sites.push_back({layer.attribute("name").value(), text_of(site, "type"),
                                  site.attribute(site.attribute("pos").empty() ? "vector" : "pos").value(),
                                  site.attribute("default_species").value()});
      }
    }
    for (const pugi::xml_node process : root.child("process_list").children("process"))
      document.processes.push_back(process_of(process));
    return document;
  }

 private:
  Location location_at(std::ptrdiff_t offset) const {
    return {file_, static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin())};
  }

  Text text_of(const pugi::xml_node& node, const char* attribute) const {
    return {std::string(trimmed(node.attribute(attribute).value())), location_at(node.offset_debug())};
  }

  [[noreturn]] void refuse(const pugi::xml_node& node, const char* name) const {
    throw InputError(
        location_at(node.offset_debug()),
        fmt::format("\"{}\" is not supported in a process, and may change the answer; remove it", name));
  }

  Term term_of(const pugi::xml_node& node, const char* species) const {
    Term term{.site = node.attribute("coord_name").value(),
              .layer = node.attribute("coord_layer").value(),
              .offset = node.attribute("coord_offset").value(),
              .flag = node.attribute("flag").value(),
              .location = location_at(node.offset_debug())};
    for (const std::string_view name : words_of(node.attribute(species).value()))
      term.species.emplace_back(name);
    return term;
  }

  Process process_of(const pugi::xml_node& node) const {
    constexpr std::array<std::string_view, 5> kAttributes{"name", "rate_constant", "otf_rate", "tof_count",
                                                          "enabled"};
    for (const pugi::xml_attribute attribute : node.attributes()) {
      if (std::ranges::count(kAttributes, attribute.name()) == 0) refuse(node, attribute.name());
    }
    Process process{text_of(node, "name"), text_of(node, "rate_constant"), text_of(node, "otf_rate"),
                    text_of(node, "tof_count"), text_of(node, "enabled")};
    for (const pugi::xml_node child : node.children()) {
      const std::string_view kind = child.name();
      if (kind == "condition") {
        process.conditions.push_back(term_of(child, "species"));
      } else if (kind == "action") {
        process.actions.push_back(term_of(child, "species"));
      } else if (kind == "bystander") {
        process.bystanders.push_back(term_of(child, "allowed_species"));
      } else if (child.type() == pugi::node_element) {
        refuse(child, child.name());
      }
    }
    return process;
  }

  std::string file_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document xml_;
};

}  // namespace

Document read_xml(const std::string& text, const std::string& file) { return XmlReader(text, file).read(); }

}  // namespace isobit::surface::kmcos
