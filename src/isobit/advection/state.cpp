#include "isobit/advection/state.hpp"

namespace isobit::advection {

void Budget::keep(Archive archive) {
  archive.keep("initial", initial);
  archive.keep("inflow", inflow);
  archive.keep("outflow", outflow);
  archive.keep("source", source);
  archive.keep("decay", decay);
  archive.keep("unmet", unmet);
  archive.keep("largest", largest);
}

void Substance::take_source(const flow::Period& period) {
  source_period = period;
  last_source = source->over(period);
}

void Substance::keep(Archive archive) {
  archive.keep("values", values);
  archive.keep("low", low);
  archive.keep("high", high);
  budget.keep(archive.within("budget"));
  archive.keep("source_period", source_period);
  if (archive.restoring() && source && source_period.to > source_period.from) take_source(source_period);
}

void State::keep(Archive& archive) {
  for (Substance& substance : substances)
    substance.keep(archive.within("quantity." + substance.quantity->name));
  archive.keep("axis_clocks", axis_clocks);
  archive.keep("source_clock", source_clock);
  archive.keep("decay_clock", decay_clock);
}

}  // namespace isobit::advection
