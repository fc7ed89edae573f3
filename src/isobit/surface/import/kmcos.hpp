#pragma once

#include <string>
#include <vector>

#include "isobit/io/value.hpp"

// A kmcos model as both of its formats hold it, in their own words.
namespace isobit::surface::kmcos {

struct Text {
  std::string text;
  Location location;
};

/// A condition, an action or a bystander.
struct Term {
  /// For a bystander, all that it counts.
  std::vector<std::string> species;
  std::string site;
  /// Empty for the first.
  std::string layer;
  std::string offset;
  std::string flag;
  Location location;
};

struct Process {
  Text name;
  Text rate;
  Text otf_rate;
  Text tof_count;
  Text enabled;
  std::vector<Term> conditions;
  std::vector<Term> actions;
  std::vector<Term> bystanders;
};

struct Site {
  std::string layer;
  Text name;
  std::string position;
  std::string species;
};

struct Parameter {
  std::string name;
  Text value;
};

struct Document {
  std::string file;
  Text dimension;
  Text cell_size;
  std::string default_species;
  std::string default_layer;
  std::vector<Text> species;
  std::vector<Parameter> parameters;
  std::vector<Site> sites;
  std::vector<Process> processes;
};

Document read_xml(const std::string& text, const std::string& file);
Document read_ini(const std::string& text, const std::string& file);

}  // namespace isobit::surface::kmcos
