#include "isobit/io/array_parts.hpp"

#include <algorithm>

#include "isobit/io/arrays/array_file.hpp"

namespace isobit {
namespace {

std::string part_name(std::size_t number) { return "arrays-" + std::to_string(number) + ".part"; }

ArrayValues no_values(std::size_t type) {
  const std::array<ArrayValues, std::variant_size_v<ArrayValues>> all{
      std::span<const double>(), std::span<const std::int64_t>(), std::span<const std::int32_t>(),
      std::span<const std::uint8_t>(), std::span<const std::string>()};
  return all.at(type);
}

// A file's elements come widened.
template <class T>
std::vector<T> narrowed(const Elements& elements) {
  return std::visit(
      []<class Wide>(const std::vector<Wide>& values) {
        if constexpr (std::is_arithmetic_v<T> == std::is_arithmetic_v<Wide>) {
          return std::vector<T>(values.begin(), values.end());
        } else {
          return std::vector<T>();
        }
      },
      elements);
}

void keep_layout(Archive archive, ArrayLayout& layout) {
  std::vector<std::string> names;
  std::vector<std::int64_t> sizes;
  for (const Dimension& dimension : layout.dimensions) {
    names.push_back(dimension.name);
    sizes.push_back(dimension.size);
  }
  archive.keep("name", layout.name);
  archive.keep("units", layout.units);
  archive.keep("description", layout.description);
  archive.keep("dimensions", names);
  archive.keep("sizes", sizes);
  layout.dimensions.resize(names.size());
  for (std::size_t axis = 0; axis < names.size(); ++axis)
    layout.dimensions[axis] = {names[axis], sizes.at(axis)};
}

}  // namespace

void ArrayParts::open() {
  open_name_ = part_name(parts_.size());
  open_ = std::make_unique<ResultFile>(folder_.path(open_name_));
  parts_.push_back({open_name_});
}

void ArrayParts::write(const ArrayLayout& layout, std::span<const std::string> texts) {
  writes_.finish();
  open_->append(layout, texts);
}

template <class Number>
void ArrayParts::write(const ArrayLayout& layout, std::span<const Number> numbers) {
  writes_.add(std::as_bytes(numbers), [this, layout](std::span<const std::byte> piece) {
    open_->append(layout,
                  std::span(reinterpret_cast<const Number*>(piece.data()), piece.size() / sizeof(Number)));
  });
}

void ArrayParts::append(const ArrayLayout& layout, const ArrayValues& values) {
  const auto [entry, is_new] = indices_.try_emplace(layout.name, arrays_.size());
  if (is_new) arrays_.push_back({layout, static_cast<std::uint8_t>(values.index())});
  if (!open_) open();
  std::visit([&](auto span) { write(layout, span); }, values);
  std::vector<std::int64_t>& counts = parts_.back().counts;
  counts.resize(arrays_.size());
  counts[entry->second] += std::visit([](auto span) { return std::ssize(span); }, values);
}

void ArrayParts::seal() {
  writes_.finish();
  if (open_) open_->close_unfinished();
  open_.reset();
}

void ArrayParts::copy_part(const Part& part) {
  constexpr std::int64_t kPiece = 1 << 18;
  const std::unique_ptr<ArrayFile> file = open_array_file(folder_.path(part.file));
  for (std::size_t index = 0; index < part.counts.size(); ++index) {
    const ArrayLayout& layout = arrays_.at(index).layout;
    std::visit(
        [&]<class T>(std::span<const T> none) {
          append(layout, none);
          for (std::int64_t done = 0; done < part.counts[index]; done += kPiece) {
            const ArrayInfo* stored = file->find(layout.name);
            if (stored == nullptr) throw RunError(file->path().string() + " has no " + layout.name);
            const std::int64_t count = std::min(kPiece, part.counts[index] - done);
            append(layout, std::span<const T>(narrowed<T>(file->read_range(*stored, done, count))));
          }
        },
        no_values(arrays_[index].type));
  }
}

void ArrayParts::join() {
  if (!open_ || parts_.size() > 1) {
    seal();
    const std::vector<Part> sealed = parts_;
    open();
    for (const Part& part : sealed) copy_part(part);
    parts_.erase(parts_.begin(), parts_.end() - 1);
  }
  parts_.back().file = kArrayFile;
}

void ArrayParts::close(const Value& attributes) {
  writes_.finish();
  open_->close(attributes);
  open_.reset();
  std::filesystem::rename(folder_.path(open_name_), folder_.path(kArrayFile));
}

void ArrayParts::keep(Archive archive) {
  std::vector<std::uint8_t> types(arrays_.size());
  std::ranges::transform(arrays_, types.begin(), &Array::type);
  archive.keep("types", types);
  arrays_.resize(types.size());
  for (std::size_t index = 0; index < arrays_.size(); ++index) {
    arrays_[index].type = types[index];
    keep_layout(archive.within(std::to_string(index)), arrays_[index].layout);
    indices_[arrays_[index].layout.name] = index;
  }
  std::vector<std::string> names = files();
  archive.keep("parts", names);
  parts_.resize(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    parts_[index].file = names[index];
    archive.keep("counts." + names[index], parts_[index].counts);
  }
}

std::vector<std::string> ArrayParts::files() const {
  std::vector<std::string> names(parts_.size());
  std::ranges::transform(parts_, names.begin(), &Part::file);
  return names;
}

std::string ArrayParts::name_to_go_on(const std::string& file) {
  return file == kArrayFile ? part_name(0) : file;
}

void ArrayParts::go_on() {
  for (Part& part : parts_) part.file = name_to_go_on(part.file);
}

}  // namespace isobit
