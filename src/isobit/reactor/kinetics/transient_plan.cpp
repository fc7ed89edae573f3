#include "isobit/reactor/kinetics/transient.hpp"
#include "isobit/reactor/solve/row.hpp"

namespace isobit::reactor {

void plan_transient(const Task& task, const Schedule& schedule, Plan& plan) {
  const Model& model = task.model;
  const double cells = plan.description.at("unknowns").number() / model.groups;
  const double families = static_cast<double>(model.decay.size());
  const double row = task.method.nodal ? 0 : static_cast<double>(RowShape{model.groups, 6, 0}.size());
  // The steady flux and its adjoint stay, and each field has its last states.
  const double per_group = 7 + (task.method.nodal ? 5 * 4 : 0);
  const double growth =
      1 + 8 * cells * (row + per_group * model.groups + 7 * families + 9) / plan.device_bytes;
  plan.device_bytes *= growth;
  plan.rank_bytes *= growth;
  const double between = schedule.snapshot_interval > 0 ? schedule.end / schedule.snapshot_interval
                                                        : static_cast<double>(schedule.snapshots.size());
  plan.snapshot_bytes = 8 * cells * (model.groups + 1 + families) * (1 + between);
  // A step costs about a sixth of the steady solves, and on a GPU mostly waits for its launches.
  const double steps = schedule.fixed_step ? schedule.end / schedule.longest_step : 150;
  plan.core_seconds *= 1 + steps / 6;
  plan.gpu_seconds += plan.core_seconds / 60 + 0.003 * (1 + model.groups / 10.0) * steps;
  plan.description["families"] = model.decay.size();
  plan.description["end"] = schedule.end;
  if (model.flow && model.timeline->heating) {
    plan.warnings.emplace_back(
        "the flow does not carry heat, so transient.heating is right only while the fuel has hardly moved");
  }
  plan.resumable = true;
  plan.end_keys = {"transient.end"};
  Value& defaults = plan.defaults["transient"];
  defaults["sample"] = schedule.sample;
  defaults["tolerance"] = schedule.tolerance;
  if (!schedule.fixed_step) defaults["longest_step"] = schedule.longest_step;
}

}  // namespace isobit::reactor
