#include <fmt/core.h>

#include <array>
#include <random>

#include "advection/cases.hpp"

namespace isobit::advection {
namespace {

class Draw {
 public:
  explicit Draw(int seed) : bits_(seed), dimensions_(1 + seed % 3) {}

  int dimensions() const { return dimensions_; }
  int below(int count) { return static_cast<int>(bits_() % count); }
  double between(double low, double high) { return low + (high - low) * below(1000) / 1000; }

  std::string wave() {
    std::string text = fmt::format("sin({}", between(0, 6));
    for (int axis = 0; axis < dimensions_; ++axis)
      text += fmt::format(" + {}*2*pi*{}", below(3), "xyz"[axis]);
    return text + ")";
  }

  // Steady, one product in time, two, or none.
  std::string speed() {
    const std::string mean = fmt::format("{}", between(-2, 2));
    const std::string shape = wave();
    const std::array texts{mean + " + 0.4*" + shape, "(" + mean + " + " + shape + ") * cos(4*t)",
                           mean + " + " + shape + " * t", mean + " + 0.5*sin(3*t + " + shape + ")"};
    return texts[below(4)];
  }

 private:
  std::mt19937 bits_;
  int dimensions_;
};

}  // namespace

Setting random_case(int seed, const Settings& more) {
  Draw draw(seed);
  Settings settings;
  std::string sizes;
  const int most = std::array{1100, 75, 19}[draw.dimensions() - 1];
  for (int axis = 0; axis < draw.dimensions(); ++axis) {
    const char name = "xyz"[axis];
    sizes += fmt::format("{},", draw.below(6) == 0 ? 1 + draw.below(4) : most - draw.below(most / 2));
    settings.push_back(fmt::format("grid.{}=[0, 1]", name));
    settings.push_back(fmt::format("velocity.{}={}", "uvw"[axis], draw.speed()));
    if (draw.below(3) == 0) continue;
    for (const char* end : {"min", "max"}) {
      const std::array<std::string, 3> kinds{"closed", "open",
                                             "{inflow='1 + cos(9*t) * " + draw.wave() + "'}"};
      const int kind = draw.below(3);
      settings.push_back(fmt::format("boundary.{}_{}={}", name, end, kinds[kind]));
      if (kind != 2) continue;
      settings.emplace_back("tracer.even.inflow=0.3");
      settings.push_back("tracer.rough.inflow=0.2 + 0.7 * (sin(20*t) * " + draw.wave() + " > 0)");
    }
  }
  settings.push_back("grid.size=[" + sizes + "]");
  settings.push_back("density.initial=max(0, " + draw.wave() + ")^3 + 1e-300 * (x > 0.5)");
  settings.emplace_back("tracer.even.initial=0.3");
  settings.push_back("tracer.rough.initial=0.2 + 0.7 * (" + draw.wave() + " > 0.1)");
  if (draw.below(3) == 0) {
    settings.push_back("boundary.solid=x > 0.55 && " + draw.wave() + " > 0.7");
  } else {
    settings.emplace_back(draw.below(2) == 0 ? "run.transverse=true" : "run.transverse=false");
  }
  if (draw.below(3) == 0) settings.push_back("density.source=cos(t) * " + draw.wave());
  if (draw.below(3) == 0) settings.emplace_back("density.decay=0.7");
  return line_case(settings +
                   Settings{fmt::format("run.steps={}", 1 + draw.below(12)), "run.time=0.6",
                            fmt::format("run.order={}", 5 + 2 * draw.below(4)), "output.times=[0.25]"} +
                   more);
}

}  // namespace isobit::advection
