#include "isobit/formula/grid_formula.hpp"

#include "isobit/formula/operation.hpp"

namespace isobit {
namespace {

// A part with more values than this is recomputed instead of stored. No result depends on it.
constexpr double kLargestTable = 1 << 22;

struct Node {
  double position;  // from -1 to 1
  double weight;    // they sum to 2
};

const std::vector<Node>& gauss_rule(int points) {
  static const std::array<std::vector<Node>, 6> rules{{
      {{0, 2}},
      {{-0.57735026918962576, 1}, {0.57735026918962576, 1}},
      {{-0.77459666924148338, 5.0 / 9}, {0, 8.0 / 9}, {0.77459666924148338, 5.0 / 9}},
      {{-0.86113631159405258, 0.34785484513745386},
       {-0.33998104358485626, 0.65214515486254614},
       {0.33998104358485626, 0.65214515486254614},
       {0.86113631159405258, 0.34785484513745386}},
      {{-0.90617984593866399, 0.23692688505618909},
       {-0.53846931010568309, 0.47862867049936647},
       {0, 128.0 / 225},
       {0.53846931010568309, 0.47862867049936647},
       {0.90617984593866399, 0.23692688505618909}},
      {{-0.93246951420315203, 0.17132449237917035},
       {-0.66120938646626451, 0.36076157304813861},
       {-0.23861918608319691, 0.46791393457269105},
       {0.23861918608319691, 0.46791393457269105},
       {0.66120938646626451, 0.36076157304813861},
       {0.93246951420315203, 0.17132449237917035}},
  }};
  return rules.at(points - 1);
}

AxisPoints averages(const std::vector<double>& edges, const std::vector<Node>& rule) {
  const std::size_t count = edges.size() - 1;
  AxisPoints points{static_cast<int>(count), std::vector<double>(rule.size() * count), {}};
  if (rule.size() > 1) points.weights.reserve(points.coordinates.size());
  double* coordinates = points.coordinates.data();
  for (const Node node : rule) {
    for (std::size_t i = 0; i < count; ++i)
      coordinates[i] = (edges[i] + edges[i + 1] + (edges[i + 1] - edges[i]) * node.position) / 2;
    coordinates += count;
    if (rule.size() > 1) points.weights.insert(points.weights.end(), count, node.weight / 2);
  }
  return points;
}

Operand operand_over(const double* values, const Extent& extent) {
  return {values,
          {extent.x > 1 ? 1 : 0, extent.y > 1 ? extent.x : 0, extent.z > 1 ? extent.index(0, 0, 1) : 0}};
}

}  // namespace

AxisPoints AxisPoints::at(std::vector<double> coordinates) {
  const int count = static_cast<int>(coordinates.size());
  return {count, std::move(coordinates), {}};
}

AxisPoints AxisPoints::gauss(const std::vector<double>& edges, int points) {
  return averages(edges, gauss_rule(points));
}

AxisPoints AxisPoints::even(const std::vector<double>& edges, int points) {
  std::vector<Node> rule(points);
  for (int n = 0; n < points; ++n) rule[n] = {(2.0 * n + 1) / points - 1, 2.0 / points};
  return averages(edges, rule);
}

GridFormula::GridFormula(const Device& device, const Formula& formula, const GridPoints& points)
    : device_(device), sampling_{extent_of(points)} {
  for (int axis = 0; axis < 3; ++axis) {
    if (!formula.uses(space_variable(axis))) continue;
    const AxisPoints& along = points[axis];
    coordinates_[axis] = Buffer<double>(device, std::span(along.coordinates));
    if (along.weights.empty()) continue;
    weights_[axis] = Buffer<double>(device, std::span(along.weights));
    sampling_.points[axis] = static_cast<int>(along.weights.size() / along.count);
    sampling_.weights[axis] = weights_[axis].data();
  }
  program_.push_back(compile(formula, static_cast<int>(formula.steps().size()) - 1));
}

void GridFormula::evaluate(double time, double* results) {
  for (auto& [step, table] : tables_) {
    if (table.update) table.update->run({table.extent}, time, table.values.data());
  }
  program_.front().run(sampling_, time, results);
}

Extent GridFormula::table_extent(std::uint32_t variables) const {
  const auto size = [&](int axis) {
    return (variables >> space_variable(axis) & 1U) != 0 ? static_cast<int>(coordinates_[axis].size()) : 1;
  };
  return {size(0), size(1), size(2)};
}

Program GridFormula::compile(const Formula& formula, int result) {
  const std::uint32_t all = formula.steps()[result].variables;
  return {device_, formula, result, [&](int index) -> std::optional<Operand> {
            const Step& step = formula.steps()[index];
            const Extent extent = table_extent(step.variables);
            if (step.operation == Operation::kVariable) {
              if (step.operands[0] == kTimeVariable) return Operand{};
              return operand_over(coordinates_[step.operands[0] - space_variable(0)].data(), extent);
            }
            if (step.variables == all || 1.0 * extent.x * extent.y * extent.z > kLargestTable) return {};
            return table(formula, index);
          }};
}

Operand GridFormula::table(const Formula& formula, int step) {
  if (!tables_.contains(step)) {
    const std::uint32_t variables = formula.steps()[step].variables;
    const Extent extent = table_extent(variables);
    Table made{Buffer<double>(device_, extent.size()), extent, {}};
    Program program = compile(formula, step);
    if ((variables >> kTimeVariable & 1U) != 0) {
      made.update = std::move(program);
    } else {
      program.run({extent}, 0, made.values.data());
    }
    tables_.emplace(step, std::move(made));
  }
  const Table& table = tables_.at(step);
  return operand_over(table.values.data(), table.extent);
}

PointFormula::PointFormula(const Device& device, const Formula& formula,
                           const std::vector<const double*>& variables, const Extent& extent)
    : extent_(extent),
      program_(device, formula, static_cast<int>(formula.steps().size()) - 1,
               [&](int index) -> std::optional<Operand> {
                 const Step& step = formula.steps()[index];
                 if (step.operation != Operation::kVariable) return {};
                 return operand_over(variables.at(step.operands[0]), extent);
               }) {}

}  // namespace isobit
