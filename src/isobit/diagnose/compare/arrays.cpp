#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/diagnose/compare/pieces.hpp"
#include "isobit/diagnose/compare/text_reader.hpp"

namespace isobit::diagnose {
namespace {

using Kind = ElementType::Kind;

// Holds any 64-bit integer exactly, on x86-64 and on aarch64.
long double exact_value(const Elements& elements, std::size_t i) {
  if (const auto* reals = std::get_if<0>(&elements)) return (*reals)[i];
  if (const auto* whole = std::get_if<1>(&elements)) return (*whole)[i];
  return std::get<2>(elements)[i];
}

// Adds `count` pairs from `first` on, of which the first has the given position.
void add_run(Tally& tally, const Elements& left, const Elements& right, std::size_t first, std::size_t count,
             std::int64_t position) {
  const auto* a = std::get_if<std::vector<double>>(&left);
  const auto* b = std::get_if<std::vector<double>>(&right);
  if (a != nullptr && b != nullptr) {
    return tally.add_reals(position, std::span(*a).subspan(first, count),
                           std::span(*b).subspan(first, count));
  }
  for (std::size_t i = first; i < first + count; ++i, ++position) {
    if (const auto* texts = std::get_if<std::vector<std::string>>(&left)) {
      tally.add_texts(position, 0, (*texts)[i], std::get<std::vector<std::string>>(right)[i]);
    } else {
      const long double x = exact_value(left, i);
      const long double y = exact_value(right, i);
      const auto near_x = static_cast<double>(x);
      const auto near_y = static_cast<double>(y);
      if (x == y || ((a != nullptr || b != nullptr) && near_x != near_y)) {
        tally.add_reals(position, 0, near_x, near_y);
      } else {
        tally.add_integers(
            {position, 0, near_x, near_y, 0, fmt::format("{:.0f}", x), fmt::format("{:.0f}", y)},
            static_cast<double>(std::abs(x - y)));
      }
    }
  }
}

// Moves an index on by `step` along the fastest of the first `axes` axes that has room.
bool advance(Shape& index, const Shape& step, const Shape& limit, std::size_t axes) {
  for (std::size_t axis = axes; axis-- > 0;) {
    index[axis] += step[axis];
    if (index[axis] < limit[axis]) return true;
    index[axis] = 0;
  }
  return false;
}

struct Side {
  const ArrayFile& file;
  const ArrayInfo& array;
};

void add_values(Tally& tally, const Side& left, const Side& right, const Shape& shape) {
  if (std::ranges::count(shape, 0) > 0) return;
  const std::size_t rank = shape.size();
  const Shape piece = piece_shape(shape, left.array, right.array);
  const Shape ones(rank, 1);
  Shape corner(rank);
  do {
    Shape size(rank);
    for (std::size_t axis = 0; axis < rank; ++axis)
      size[axis] = std::min(piece[axis], shape[axis] - corner[axis]);
    const Elements a = left.file.read(left.array, corner, size);
    const Elements b = right.file.read(right.array, corner, size);
    // Positions are consecutive along the last axes, up to the first one that the piece does not span.
    std::size_t outer = rank;
    std::size_t run = 1;
    while (outer > 0 && (outer == rank || size[outer] == shape[outer])) run *= size[--outer];
    Shape offset(rank);
    std::size_t first = 0;
    do {
      std::int64_t position = 0;
      for (std::size_t axis = 0; axis < rank; ++axis)
        position = position * shape[axis] + corner[axis] + offset[axis];
      add_run(tally, a, b, first, run, position);
      first += run;
    } while (advance(offset, ones, size, outer));
  } while (advance(corner, piece, shape, rank));
}

int ulp_bytes(const ElementType& left, const ElementType& right) {
  return std::min(left.kind == Kind::kReal ? left.bytes : 8, right.kind == Kind::kReal ? right.bytes : 8);
}

std::string type_names(const ElementType& left, const ElementType& right) {
  return left == right ? left.name() : left.name() + " against " + right.name();
}

std::optional<double> time_at(const Side& side, const Shape& shape, std::int64_t position) {
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) {
    const std::string& name = side.array.dimensions[axis];
    const ArrayInfo* times = names_time(name) ? side.file.find(name) : nullptr;
    if (times == nullptr || !times->type.is_number() || times->size() < shape[axis]) continue;
    return to_doubles(side.file.read_range(*times, position % shape[axis], 1))[0];
  }
  return std::nullopt;
}

void compare_attributes(const FilePair& pair, const std::string& owner, const std::vector<Attribute>& left,
                        const std::vector<Attribute>& right) {
  std::map<std::string, std::pair<const Attribute*, const Attribute*>> both;
  for (const Attribute& attribute : left) both[attribute.name].first = &attribute;
  for (const Attribute& attribute : right) both[attribute.name].second = &attribute;
  const auto size = [](const Attribute* attribute) {
    return std::visit([](const auto& values) { return values.size(); }, attribute->values);
  };
  for (const auto& [key, sides] : both) {
    const auto [a, b] = sides;
    // These say when a file was written, and differ between any two.
    if (key == "history" || key == "date_created" || key == "creation_date") continue;
    const std::string name = fmt::format("{}@{}", owner, key);
    if (a == nullptr || b == nullptr) {
      pair.add_one_sided(name, a != nullptr);
      continue;
    }
    ArrayComparison& result = pair.add(name, type_names(a->type, b->type));
    result.shape = size(a) == 1 ? Shape{} : Shape{static_cast<std::int64_t>(size(a))};
    result.tally = Tally(pair.options.tolerance, ulp_bytes(a->type, b->type));
    if (size(a) != size(b) || a->type.is_number() != b->type.is_number()) {
      result.mismatch = fmt::format("{} values against {}", size(a), size(b));
    } else if (size(a) > 0) {
      add_run(result.tally, a->values, b->values, 0, size(a), 0);
    }
    // Equal attributes would crowd out the arrays, unless they are all that the file holds.
    if (result.equal() && pair.comparison.arrays.size() > 1) pair.comparison.arrays.pop_back();
  }
}

void compare_arrays(const FilePair& pair, const Side& left, const Side& right) {
  const ArrayInfo& a = left.array;
  const ArrayInfo& b = right.array;
  if (pair.ignores(a.name)) return;
  for (const Side& side : {left, right}) {
    if (side.array.type.kind != Kind::kUnreadable) continue;
    throw InputError(
        {side.file.path().string()},
        a.name + " has a type that cannot be compared, or is a broken link; leave it out with --ignore");
  }
  std::vector<double> fills;
  for (const Attribute* fill : {a.attribute("_FillValue"), a.attribute("missing_value")}) {
    if (fill != nullptr) std::ranges::copy(to_doubles(fill->values), std::back_inserter(fills));
  }
  ArrayComparison& result = pair.add(a.name, type_names(a.type, b.type));
  result.tally = Tally(pair.options.tolerance, ulp_bytes(a.type, b.type), fills);
  Shape shape = a.shape;
  bool comparable = a.type.is_number() == b.type.is_number();
  if (!comparable) result.mismatch = "one side is text";
  if (a.shape != b.shape) {
    result.mismatch = fmt::format("the shapes differ: ({}) against ({})", fmt::join(a.shape, ", "),
                                  fmt::join(b.shape, ", "));
    // One run may just be longer than the other.
    comparable = comparable && shape.size() == b.shape.size() &&
                 std::equal(shape.begin() + 1, shape.end(), b.shape.begin() + 1);
    if (comparable) shape[0] = std::min(shape[0], b.shape[0]);
  }
  result.shape = shape;
  if (comparable) add_values(result.tally, left, right, shape);
  if (result.tally.first) result.first_time = time_at(left, shape, result.tally.first->position);
}

}  // namespace

void compare_array_files(const FilePair& pair, const ArrayFile& left, const ArrayFile& right) {
  // A .npy file's array has no name and no attributes to match.
  if (left.arrays().size() == 1 && right.arrays().size() == 1 &&
      (left.find("array") == nullptr) != (right.find("array") == nullptr)) {
    return compare_arrays(pair, {left, left.arrays()[0]}, {right, right.arrays()[0]});
  }
  std::map<std::string_view, std::pair<const ArrayInfo*, const ArrayInfo*>> both;
  for (const ArrayInfo& array : left.arrays()) both[array.name].first = &array;
  for (const ArrayInfo& array : right.arrays()) both[array.name].second = &array;
  for (const auto& [name, sides] : both) {
    const auto [a, b] = sides;
    if (a == nullptr || b == nullptr) {
      pair.add_one_sided(std::string(name), a != nullptr);
    } else if (!pair.ignores(a->name)) {
      compare_arrays(pair, {left, *a}, {right, *b});
      compare_attributes(pair, a->name, a->attributes, b->attributes);
    }
  }
  if (is_run(left) && is_run(right)) return compare_runs(pair, left, right);
  compare_attributes(pair, "", left.attributes(), right.attributes());
}

void compare_array_with_text(const FilePair& pair, bool array_on_left) {
  const auto file = open_array_file(array_on_left ? pair.left : pair.right);
  if (file->arrays().size() != 1 || !file->arrays()[0].type.is_number()) {
    throw InputError({file->path().string()},
                     "must hold just one array of numbers to be compared with a text");
  }
  const ArrayInfo& array = file->arrays()[0];
  ArrayComparison& result = pair.add(array.name, array.type.name());
  result.shape = array.shape;
  result.tally = Tally(pair.options.tolerance, ulp_bytes(array.type, array.type));
  TokenReader text(array_on_left ? pair.right : pair.left);
  std::int64_t count = 0;
  for (std::vector<double> numbers{0}; !numbers.empty(); count += std::ssize(numbers)) {
    for (numbers.clear(); std::ssize(numbers) < kPiece && text.next();) {
      const double value = text.token().value;
      // Nine digits name a float, but not the double that it widens to.
      if (text.token().is_number)
        numbers.push_back(array.type.name() == "float32" ? static_cast<float>(value) : value);
    }
    const std::int64_t shared = std::min(std::ssize(numbers), array.size() - count);
    if (shared <= 0) continue;
    const Elements stored = file->read_range(array, count, shared);
    const Elements written = numbers;
    add_run(result.tally, array_on_left ? stored : written, array_on_left ? written : stored, 0, shared,
            count);
  }
  if (count != array.size())
    result.mismatch = fmt::format("the array has {} numbers and the text {}", array.size(), count);
}

}  // namespace isobit::diagnose
