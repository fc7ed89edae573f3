#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/words.hpp"
#include "isobit/surface/import/kmcos.hpp"

namespace isobit::surface::kmcos {
namespace {

struct Section {
  std::string kind;
  Text name;
  std::vector<std::pair<std::string, Text>> entries;

  /// Empty if it is absent.
  Text operator[](std::string_view key) const {
    const auto entry = std::ranges::find(entries, key, &std::pair<std::string, Text>::first);
    return entry == entries.end() ? Text{"", name.location} : entry->second;
  }
};

// The dialect of Python's configparser: a line that is indented further than its key's goes on with the
// value.
std::vector<Section> sections_of(const std::string& text, const std::string& file) {
  std::vector<Section> sections;
  std::set<std::string_view> headings;
  std::set<std::string_view> keys;
  Location location{file};
  std::ptrdiff_t key_indent = 0;
  for (const std::string_view whole : lines_of(text)) {
    ++location.line;
    const std::string_view line = trimmed(whole);
    if (line.starts_with("#@"))
      throw InputError(location, "a line of Python is never run; save the model from kmcos as XML");
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    const std::ptrdiff_t indent = line.data() - whole.data();
    const std::size_t sign = line.find_first_of("=:");
    if (!keys.empty() && indent > key_indent) {
      sections.back().entries.back().second.text += fmt::format(" {}", line);
    } else if (line[0] == '[' && line.find(']') != std::string_view::npos) {
      const std::string_view heading = line.substr(1, line.find(']') - 1);
      const std::vector<std::string_view> words = words_of(heading);
      if (words.empty() || !headings.insert(heading).second)
        throw InputError(location, "this heading is empty or given twice; give the section one of its own");
      sections.push_back({std::string(words[0]), {std::string(words.back()), location}});
      keys.clear();
    } else if (!sections.empty() && sign != std::string_view::npos) {
      const std::string_view key = trimmed(line.substr(0, sign));
      if (!keys.insert(key).second)
        throw InputError(location, fmt::format("\"{}\" is given twice; keep one", key));
      sections.back().entries.emplace_back(key, Text{std::string(trimmed(line.substr(sign + 1))), location});
      key_indent = indent;
    } else {
      throw InputError(location, "a line must be a [heading], or key = value under one");
    }
  }
  return sections;
}

// Terms such as CO@cus.(0, 1, 0).layer, or ['A', 'B']@cus|flag, joined by +.
std::vector<Term> terms_of(const Text& list) {
  std::vector<Term> terms;
  for (const std::string_view text : words_of(list.text, "+")) {
    const std::size_t at = text.find('@');
    const std::size_t bar = std::min(text.find('|'), text.size());
    const std::vector<std::string_view> parts =
        words_of(at < bar ? text.substr(at + 1, bar - at - 1) : "", ".");
    if (parts.empty() || parts.size() > 3)
      throw InputError(list.location,
                       fmt::format("\"{}\" must be a term such as CO@site.(0, 1, 0)", trimmed(text)));
    Term& term =
        terms.emplace_back(Term{.site = std::string(trimmed(parts[0])),
                                .layer = std::string(parts.size() > 2 ? trimmed(parts[2]) : ""),
                                .offset = std::string(parts.size() > 1 ? parts[1] : "0 0 0"),
                                .flag = std::string(trimmed(text.substr(std::min(bar + 1, text.size())))),
                                .location = list.location});
    for (const std::string_view name : words_of(text.substr(0, at), " \t[]()'\","))
      term.species.emplace_back(name);
  }
  return terms;
}

Process process_of(const Section& section) {
  const std::vector<std::string> known{"rate_constant", "otf_rate", "tof_count", "enabled",
                                       "conditions",    "actions",  "bystanders"};
  for (const auto& [key, value] : section.entries) {
    if (std::ranges::count(known, key) > 0) continue;
    throw InputError(value.location,
                     fmt::format("\"{}\" is not supported in a process, and may change the answer; {}", key,
                                 suggestion(key, known)));
  }
  return {section.name,
          section["rate_constant"],
          section["otf_rate"],
          section["tof_count"],
          section["enabled"],
          terms_of(section["conditions"]),
          terms_of(section["actions"]),
          terms_of(section["bystanders"])};
}

void add_sites(const Section& layer, Document& document) {
  for (const auto& [key, value] : layer.entries) {
    if (!key.starts_with("site")) continue;
    const std::size_t end = std::min(value.text.find(';'), value.text.size());
    const std::string rest = value.text.substr(std::min(end + 1, value.text.size()));
    document.sites.push_back({layer.name.text,
                              {std::string(words_of(key).back()), value.location},
                              value.text.substr(0, end),
                              std::string(trimmed(rest.substr(0, rest.find(';'))))});
  }
}

}  // namespace

Document read_ini(const std::string& text, const std::string& file) {
  Document document{.file = file, .dimension = {"", {file}}, .cell_size = {"", {file}}};
  for (const Section& section : sections_of(text, file)) {
    if (section.kind == "Meta") {
      document.dimension = section["model_dimension"];
    } else if (section.kind == "SpeciesList") {
      document.default_species = section["default_species"].text;
    } else if (section.kind == "Species") {
      document.species.push_back(section.name);
    } else if (section.kind == "Parameter") {
      document.parameters.push_back({section.name.text, section["value"]});
    } else if (section.kind == "Lattice") {
      document.cell_size = section["cell_size"];
      document.default_layer = section["default_layer"].text;
    } else if (section.kind == "Layer") {
      add_sites(section, document);
    } else if (section.kind == "Process") {
      document.processes.push_back(process_of(section));
    } else if (section.kind != "connected_variables") {
      throw InputError(section.name.location,
                       fmt::format("the section \"{}\" is not supported; {}", section.kind,
                                   suggestion(section.kind, {"Meta", "SpeciesList", "Species", "Parameter",
                                                             "Lattice", "Layer", "Process"})));
    }
  }
  return document;
}

}  // namespace isobit::surface::kmcos
