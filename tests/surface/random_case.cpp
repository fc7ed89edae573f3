#include "surface/random_case.hpp"

#include <fmt/core.h>

#include <numeric>

namespace isobit::surface {
namespace {

std::string joined(const std::vector<std::string>& parts, const std::string& between) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : between) + part;
  return text;
}

class CaseWriter {
 public:
  CaseWriter(Chooser& random, Mode mode)
      : random_(random),
        mode_(mode),
        has_blocks_(Dynamics{.mode = mode}.has_blocks()),
        species_(random.between(1, 3)) {}

  std::string text() {
    const int template_cells = kTemplates[random_.between(0, 3)];
    // Species that take no part push the others' states up.
    std::vector<std::string> names(random_.one_in(4) ? 60 : 0);
    for (std::size_t index = 0; index < names.size(); ++index) names[index] = fmt::format("'idle{}'", index);
    for (int state = 1; state <= species_; ++state) names.push_back(fmt::format("'S{}'", state));
    std::string text =
        fmt::format("solver = 'surface'\nspecies = [{}]\nconditions.kT = 1\n", joined(names, ", "));
    text += lattice(has_blocks_ ? template_period(template_cells) : 1);
    for (int count = random_.between(2, 5); count > 0; --count) text += reaction(false);
    for (int count = mode_ == Mode::kSynchronous ? 0 : random_.between(-1, 2); count > 0; --count)
      text += reaction(true);
    if (mode_ != Mode::kSynchronous && random_.one_in(4)) {
      // A chain with an end: X turns into Y beside something, and Y reacts on.
      text += fmt::format(
          "[[reaction]]\nequation = '{0} -> X*'\nrate = 0.3\n"
          "[[reaction]]\nequation = 'X* + {1} -> Y* + W*'\nrate = 'instant'\n"
          "[[reaction]]\nequation = 'Y* -> W*'\nrate = 'instant'\n",
          name(random_.between(0, species_)), "S1*");
    }
    for (int count = random_.between(-2, 2); count > 0; --count) {
      text += fmt::format("[[interaction]]\nspecies = ['{}', '{}']\nshell = {}\nenergy = {}\n",
                          name(random_.between(1, species_)), name(random_.between(0, species_)),
                          random_.between(1, 2), random_.between(-40, 12) / 100.0);
    }
    text += "[start.coverage]\n";
    for (int state = 1; state <= species_; ++state)
      text += fmt::format("S{} = {}\n", state, random_.between(0, 30) / 100.0);
    return text + fmt::format("[run]\ntime = 100\nseed = {}\nmode = '{}'\ntemplate = {}\n",
                              random_.between(0, 999), kModeNames[static_cast<int>(mode_)], template_cells);
  }

 private:
  static std::string name(int state) { return state == 0 ? "*" : fmt::format("S{}*", state); }

  std::string lattice(int period) {
    const int kind = has_blocks_ ? random_.between(1, 4) : random_.between(0, 5);
    axes_ = kind == 0 ? 1 : (kind == 5 ? 3 : 2);
    has_types_ = kind == 4;
    std::vector<std::string> sizes;
    std::vector<std::string> edges;
    for (int axis = 0; axis < axes_; ++axis) {
      const bool closed = random_.one_in(4);
      const int size = random_.between(2, random_.one_in(5) ? 9 : std::array{3000, 110, 28}[axes_ - 1]);
      sizes.push_back(std::to_string(closed ? size : pieces(size, period) * period));
      edges.emplace_back(closed ? "'closed'" : "'periodic'");
    }
    const std::string cell =
        "vectors = [[3, 0], [0, 1]]\nsites = [{type = 'a', position = [0, 0]}, "
        "{type = 'b', position = ['1/3', 0]}, {type = 'b', position = ['2/3', 0]}]\n";
    return fmt::format("[lattice]\nkind = '{}'\nsize = [{}]\nboundary = [{}]\n{}",
                       std::array{"chain", "square", "triangular", "honeycomb", "cell", "cubic"}[kind],
                       joined(sizes, ", "), joined(edges, ", "), has_types_ ? cell : "");
  }

  std::string reaction(bool instant) {
    const int sites = random_.one_in(5) ? 3 : random_.between(1, 2);
    std::vector<std::string> left;
    std::vector<std::string> right;
    std::vector<std::string> offsets;
    for (int site = 0; site < sites; ++site) {
      // Instant reactions only lower states, so that their chains end.
      const int before = random_.between(instant && site == 0 ? 1 : 0, species_);
      int after = random_.between(0, instant ? before - (site == 0 ? 1 : 0) : species_);
      if (site > 0 && (mode_ == Mode::kSynchronous || random_.one_in(4))) after = before;
      left.push_back(name(before));
      right.push_back(name(after));
      std::vector<std::string> parts(axes_);
      for (std::string& part : parts) part = std::to_string(site == 0 ? 0 : random_.between(-1, 1));
      offsets.push_back("[" + joined(parts, ", ") + "]");
    }
    std::string text = fmt::format("[[reaction]]\nname = 'r{}'\nequation = 'G(g) + {} -> {}'\n", reactions_++,
                                   joined(left, " + "), joined(right, " + "));
    const double rate = random_.one_in(20) ? 1e-4 : random_.between(1, 20) / 10.0 / sites / sites;
    text += instant ? "rate = 'instant'\n" : fmt::format("rate = {}\n", rate);
    text += fmt::format("rate_law = '{}'\n",
                        std::array{"initial-state", "metropolis", "glauber"}[random_.between(0, 2)]);
    if (sites == 3 || random_.one_in(6)) {
      text += fmt::format("offsets = [{}]\nsymmetry = '{}'\n", joined(offsets, ", "),
                          std::array{"all", "rotations", "none"}[random_.between(0, 2)]);
    }
    if (has_types_ && random_.one_in(2)) text += "site_types = 'b'\n";
    return text;
  }

  Chooser& random_;
  Mode mode_;
  bool has_blocks_;
  int species_;
  int axes_ = 2;
  bool has_types_ = false;
  int reactions_ = 0;
};

}  // namespace

std::string random_case_text(Chooser& random, Mode mode) { return CaseWriter(random, mode).text(); }

}  // namespace isobit::surface
