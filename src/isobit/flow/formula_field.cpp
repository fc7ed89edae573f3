#include "isobit/flow/formula_field.hpp"

#include <algorithm>

#include "isobit/formula/algebra.hpp"

namespace isobit::flow {
namespace {

std::vector<Product> products_of(const Formula& formula) { return separate(formula, kTimeVariable, 2); }

double mean_of(const Formula& factor, const Period& period) {
  if (factor.is_constant() || period.from == period.to) return factor.evaluate({period.instant});
  const std::vector<double> ends{period.from, period.to};
  const AxisPoints rule = is_smooth(factor) ? AxisPoints::gauss(ends, 5) : AxisPoints::even(ends, 256);
  double mean = 0;
  for (std::size_t n = 0; n < rule.weights.size(); ++n) {
    mean += rule.weights[n] * factor.evaluate({rule.coordinates[n]});
  }
  return mean;
}

class SeparatedField : public TimeField {
 public:
  SeparatedField(const Device& device, const std::vector<Product>& products, std::int64_t size,
                 const std::function<Filler(const Formula&)>& filler_for) {
    for (const Product& product : products) {
      factors_.push_back(product.factor);
      const Filler fill = filler_for(product.rest);
      fill(0, shapes_.emplace_back(device, size).data());
    }
  }

  Blend over(const Period& period) override {
    const double first = mean_of(factors_[0], period);
    if (keeps_shape()) return {shapes_[0].data(), nullptr, first, 0};
    return {shapes_[0].data(), shapes_[1].data(), first, mean_of(factors_[1], period)};
  }
  bool keeps_shape() const override { return shapes_.size() == 1; }
  std::vector<double> knots(double /*end*/) const override {
    return std::ranges::all_of(factors_, &Formula::is_constant) ? std::vector{0.0} : std::vector<double>{};
  }

 private:
  std::vector<Formula> factors_;
  std::vector<Buffer<double>> shapes_;
};

class RefilledField : public TimeField {
 public:
  RefilledField(const Device& device, std::int64_t size, Filler fill)
      : values_(device, size), fill_(std::move(fill)) {}

  Blend over(const Period& period) override {
    if (period.instant != filled_for_) {
      fill_(period.instant, values_.data());
      ++fillings_;
    }
    filled_for_ = period.instant;
    return {values_.data(), nullptr, 1, 0};
  }
  std::int64_t edition() const override { return fillings_; }
  bool keeps_shape() const override { return false; }
  std::vector<double> knots(double /*end*/) const override { return {}; }

 private:
  Buffer<double> values_;
  Filler fill_;
  double filled_for_ = NAN;
  std::int64_t fillings_ = 0;
};

}  // namespace

std::unique_ptr<TimeField> formula_field(const Device& device, const Formula& formula, std::int64_t size,
                                         const std::function<Filler(const Formula&)>& filler_for) {
  const std::vector<Product> products = products_of(formula);
  if (products.empty()) return std::make_unique<RefilledField>(device, size, filler_for(formula));
  return std::make_unique<SeparatedField>(device, products, size, filler_for);
}

std::unique_ptr<TimeField> formula_field(const Device& device, const Formula& formula,
                                         const GridPoints& points) {
  return formula_field(device, formula, extent_of(points).size(), [&](const Formula& part) -> Filler {
    return [grid = std::make_shared<GridFormula>(device, part, points)](double time, double* values) {
      grid->evaluate(time, values);
    };
  });
}

int arrays_of(const Formula& formula) { return std::max(1, static_cast<int>(products_of(formula).size())); }

}  // namespace isobit::flow
