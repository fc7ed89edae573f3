#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/compute/extent.hpp"
#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/diagnose/compare/pieces.hpp"
#include "isobit/diagnose/compare/text_reader.hpp"

namespace isobit::diagnose {
namespace {

using Kind = ElementType::Kind;

// Printing a long double is slow.
std::string digits_of(long double whole) {
  return std::abs(whole) < 0x1p63L ? std::to_string(static_cast<std::int64_t>(whole))
                                   : fmt::format("{:.0f}", whole);
}

// A long double holds any 64-bit integer exactly, on x86-64 and on aarch64.
void add_exact(Tally& tally, std::int64_t position, long double x, long double y, bool has_real) {
  const auto near_x = static_cast<double>(x);
  const auto near_y = static_cast<double>(y);
  if (x == y || (has_real && near_x != near_y)) return tally.add_reals(position, 0, near_x, near_y);
  tally.add_integers({position, 0, near_x, near_y, 0, digits_of(x), digits_of(y)},
                     static_cast<double>(std::abs(x - y)));
}

template <class A, class B>
void add_pairs(Tally& tally, std::int64_t position, std::span<const A> left, std::span<const B> right) {
  constexpr bool kAlike = std::is_same_v<A, B>;
  if constexpr (kAlike && std::is_same_v<A, double>) {
    tally.add_reals(position, left, right);
  } else if constexpr (kAlike && std::is_same_v<A, std::string>) {
    for (std::size_t i = 0; i < left.size(); ++i) tally.add_texts(position + i, 0, left[i], right[i]);
  } else if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    for (std::size_t i = 0; i < left.size(); ++i) {
      if constexpr (kAlike) {
        if (left[i] == right[i]) {
          tally.add_equal(static_cast<double>(left[i]));
          continue;
        }
      }
      add_exact(tally, position + i, left[i], right[i], !std::is_integral_v<A> || !std::is_integral_v<B>);
    }
  }
}

// Adds the first `count` pairs, from the given position on.
void add_run(Tally& tally, const Elements& left, const Elements& right, std::size_t count,
             std::int64_t position) {
  std::visit(
      [&](const auto& a, const auto& b) {
        add_pairs(tally, position, std::span(a).first(count), std::span(b).first(count));
      },
      left, right);
}

struct Side {
  const ArrayFile& file;
  const ArrayInfo& array;
};

void add_values(Tally& tally, const Side& left, const Side& right, const Shape& shape) {
  if (volume(shape) == 0) return;
  const Shape piece = piece_shape(shape, left.array, right.array);
  Shape counts(shape.size());
  std::ranges::transform(shape, piece, counts.begin(), pieces<std::int64_t>);
  const Tally empty = tally;
  const int readers = most_readers(left.array, right.array);
  tally_pieces(tally, volume(counts), volume(piece), readers, [&](Tally& part, std::int64_t number) {
    Shape corner = index_at(number, counts);
    Shape size(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      corner[axis] *= piece[axis];
      size[axis] = std::min(piece[axis], shape[axis] - corner[axis]);
    }
    // A box is one run, however short its rows are, and only its samples need their places in the array.
    Tally box = empty;
    box.scale = part.scale;
    add_run(box, left.file.read(left.array, corner, size), right.file.read(right.array, corner, size),
            volume(size), 0);
    box.renumber([&](std::int64_t in_box) {
      const Shape offset = index_at(in_box, size);
      std::int64_t position = 0;
      for (std::size_t axis = 0; axis < shape.size(); ++axis)
        position = position * shape[axis] + corner[axis] + offset[axis];
      return position;
    });
    part.merge(box);
  });
}

int ulp_bytes(const ElementType& left, const ElementType& right) {
  return std::min(left.kind == Kind::kReal ? left.bytes : 8, right.kind == Kind::kReal ? right.bytes : 8);
}

std::string type_names(const ElementType& left, const ElementType& right) {
  return left == right ? left.name() : left.name() + " against " + right.name();
}

std::optional<double> time_at(const Side& side, const Shape& shape, std::int64_t position) {
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    const std::string& name = side.array.dimensions[axis];
    const ArrayInfo* times = names_time(name) ? side.file.find(name) : nullptr;
    if (times == nullptr || !times->type.is_number() || times->size() < shape[axis]) continue;
    return to_doubles(side.file.read_range(*times, index_at(position, shape)[axis], 1))[0];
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
      add_run(result.tally, a->values, b->values, size(a), 0);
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
  // Nine digits name a float, but not the double that it widens to.
  const bool is_single = array.type == ElementType{Kind::kReal, 4};
  std::int64_t count = 0;
  for (std::vector<double> numbers{0}; !numbers.empty(); count += std::ssize(numbers)) {
    for (numbers.clear(); std::ssize(numbers) < kPiece && text.next();) {
      const double value = text.token().value;
      if (text.token().is_number) numbers.push_back(is_single ? static_cast<float>(value) : value);
    }
    const std::int64_t shared = std::min(std::ssize(numbers), array.size() - count);
    if (shared <= 0) continue;
    const Elements stored = file->read_range(array, count, shared);
    const Elements written = numbers;
    add_run(result.tally, array_on_left ? stored : written, array_on_left ? written : stored, shared, count);
  }
  if (count != array.size())
    result.mismatch = fmt::format("the array has {} numbers and the text {}", array.size(), count);
}

}  // namespace isobit::diagnose
