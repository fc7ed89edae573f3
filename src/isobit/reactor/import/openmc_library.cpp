#include "isobit/reactor/import/openmc_library.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/words.hpp"
#include "isobit/reactor/input/families.hpp"

namespace isobit::reactor {
namespace {

using Vector = std::vector<double>;
using Data = OpenmcData;

class Library {
 public:
  explicit Library(const Setting& table) : table_(table), file_(open_array_file(table["file"].path())) {
    const Attribute* type = file_->attribute("filetype");
    if (type == nullptr || type->text() != "mgxs")
      table["file"].fail("is not an OpenMC multigroup library (mgxs.h5)");
    groups_ = static_cast<std::size_t>(std::clamp(number("energy_groups"), 0.0, 1e4));
    if (groups_ > kMostGroups)
      table["file"].fail(fmt::format("has more than {} groups, which is the limit", kMostGroups));
    choose_material();
    for (const auto& [key, wanted] : {std::pair{"representation", "isotropic"},
                                      {"scatter_format", "legendre"},
                                      {"scatter_shape", "[G][G'][Order]"}}) {
      const Attribute* given = file_->attribute(name_ + "/" + key);
      if (given != nullptr && given->text() != wanted)
        fail(fmt::format(R"(has {} "{}", and only "{}" is supported)", key, given->text(), wanted));
    }
    if (file_->attribute(name_ + "/atomic_weight_ratio") != nullptr)
      fail("is a nuclide with microscopic data; write the library by material");
    moments_ = static_cast<std::size_t>(std::clamp(number(name_ + "/order"), 0.0, 1e3)) + 1;
  }

  // Linear between the two nearest temperatures.
  Data at_temperature() const {
    const auto given = table_.find("temperature");
    std::vector<double> listed;
    listed.reserve(folders_.size());
    for (const auto& [kelvin, folder] : folders_) listed.push_back(kelvin);
    if (!given && folders_.size() > 1)
      fail(fmt::format("has data at {} K; choose with temperature", fmt::join(listed, ", ")));
    const double wanted = given ? given->number() : listed[0];
    // The file's temperatures are rounded.
    if (wanted < listed.front() - 0.5 || wanted > listed.back() + 0.5) {
      fail(fmt::format("has data at {} K, which do not cover {} K", fmt::join(listed, ", "), wanted));
    }
    const double kelvin = std::clamp(wanted, listed.front(), listed.back());
    const auto upper = folders_.lower_bound(kelvin);
    Data data = read(upper->second);
    if (upper->first == kelvin) return data;
    const auto lower = std::prev(upper);
    const Data other = read(lower->second);
    const double share = (upper->first - kelvin) / (upper->first - lower->first);
    for (const auto member :
         {&Data::transport, &Data::absorption, &Data::fission, &Data::kappa_fission, &Data::scatter,
          &Data::production, &Data::delayed, &Data::decay, &Data::slowness}) {
      if ((data.*member).size() != (other.*member).size())
        fail("has different data sets at its temperatures");
      for (std::size_t i = 0; i < (data.*member).size(); ++i)
        (data.*member)[i] += share * ((other.*member)[i] - (data.*member)[i]);
    }
    return data;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const {
    table_.fail(fmt::format("\"{}\" in {} {}", name_, file_->path().filename().string(), message));
  }

  double number(const std::string& key) const {
    const Attribute* found = file_->attribute(key);
    const Vector values = found != nullptr ? to_doubles(found->values) : Vector();
    if (values.empty() || !std::isfinite(values[0]))
      table_["file"].fail(fmt::format("lacks the attribute \"{}\"", key));
    return values[0];
  }

  void choose_material() {
    std::map<std::string, std::map<double, std::string>> materials;
    for (const ArrayInfo& array : file_->arrays()) {
      const std::vector<std::string_view> parts = words_of(array.name, "/");
      if (parts.size() != 3 || parts[2] != "total" || !parts[1].ends_with('K')) continue;
      const auto kelvin = fortran_number(parts[1].substr(0, parts[1].size() - 1));
      if (kelvin) materials[std::string(parts[0])][*kelvin] = fmt::format("{}/{}/", parts[0], parts[1]);
    }
    std::vector<std::string> names;
    names.reserve(materials.size());
    for (const auto& [name, folders] : materials) names.push_back(name);
    if (names.empty()) table_["file"].fail("holds no material with a total cross section");
    if (names.size() > 1 && !table_.has("name"))
      table_.fail(fmt::format("the file holds {}; choose with name", fmt::join(names, ", ")));
    name_ = names[table_.get("name", names[0]).choice(names)];
    folders_ = materials[name_];
  }

  // Empty if it is absent. Its size must be a multiple of `unit`.
  Vector values(const std::string& key, std::size_t unit, bool exactly = false) const {
    const ArrayInfo* array = file_->find(key);
    if (array == nullptr) return {};
    constexpr std::int64_t kMostValues = 1 << 27;
    const Vector result = array->size() <= kMostValues ? to_doubles(file_->read(*array)) : Vector();
    if (result.empty() || unit == 0 || result.size() % unit != 0 || (exactly && result.size() != unit)) {
      fail(fmt::format("has {} values in {}, which do not fit {} groups", array->size(), key, groups_));
    }
    return result;
  }

  std::size_t rank(const std::string& key) const {
    return file_->find(key) != nullptr ? file_->find(key)->shape.size() : 0;
  }

  // Of an array that is there, and whose last `axes` axes go over the groups.
  Vector by_group(const std::string& key, std::size_t axes = 1) const {
    const isobit::Shape& shape = file_->find(key)->shape;
    if (std::ranges::any_of(std::span(shape).last(axes), [&](std::size_t size) { return size != groups_; }))
      fail(fmt::format("has the shape ({}) in {}, which does not fit {} groups", fmt::join(shape, ", "), key,
                       groups_));
    return values(key, groups_);
  }

  Data read(const std::string& folder) const {
    Data data{.transport = values(folder + "total", groups_, true),
              .fission = values(folder + "fission", groups_, true),
              .kappa_fission = values(folder + "kappa-fission", groups_, true),
              .scatter = Vector(groups_ * groups_),
              .decay = values(folder + "decay-rate", 1),
              .slowness = values(folder + "inverse-velocity", groups_, true),
              .has_first_moment = moments_ > 1,
              .name = name_};
    read_production(folder, data);
    // The matrix counts the neutrons that (n,2n) adds, so this is the absorption less that gain.
    data.absorption = data.transport;
    const Vector first = values(folder + "scatter_data/g_min", groups_, true);
    const Vector last = values(folder + "scatter_data/g_max", groups_, true);
    const Vector packed = values(folder + "scatter_data/scatter_matrix", moments_);
    if (first.empty() || last.empty()) fail("has no scatter_data");
    std::size_t next = 0;
    for (std::size_t from = 0; from < groups_; ++from) {
      if (!(first[from] >= 1 && last[from] >= first[from] && last[from] <= groups_))
        fail("has g_min or g_max outside its groups");
      for (auto to = static_cast<std::size_t>(first[from]) - 1; to < last[from]; ++to, next += moments_) {
        if (next >= packed.size()) fail("has a scatter_matrix that is too short for g_min and g_max");
        data.scatter[from * groups_ + to] = packed[next];
        data.absorption[from] -= packed[next];
        if (data.has_first_moment) data.transport[from] -= packed[next + 1];
      }
    }
    if (next != packed.size()) fail("has a scatter_matrix that is too long for g_min and g_max");
    return data;
  }

  // Adds rates by family and group, each with its family's spectrum; or, with no spectrum, whole matrices.
  void add_production(const Vector& rates, const Vector& spectra, Vector& matrix) const {
    if (spectra.empty() && rates.size() % matrix.size() != 0) fail("fissions but has no chi");
    for (std::size_t i = 0; i < rates.size(); ++i) {
      if (spectra.empty()) matrix[i % matrix.size()] += rates[i];
      for (std::size_t to = 0; to < groups_ && !spectra.empty(); ++to) {
        matrix[i % groups_ * groups_ + to] +=
            rates[i] * spectra[(i / groups_ * groups_ + to) % spectra.size()];
      }
    }
  }

  Vector first_of(const std::string& folder, std::initializer_list<const char*> keys) const {
    const auto* const found =
        std::ranges::find_if(keys, [&](const char* key) { return rank(folder + key) > 0; });
    return found == keys.end() ? Vector() : by_group(folder + *found);
  }

  // By family and group, or as the file has them if that is with the spectrum.
  Vector delayed_rates(const std::string& folder) const {
    Vector rates = first_of(folder, {"delayed-nu-fission"});
    const Vector whole = first_of(folder, {"nu-fission"});
    if (!rates.empty() || whole.empty()) return rates;
    const std::size_t width = whole.size() / groups_;
    const bool is_by_group = rank(folder + "beta") == 2;
    const Vector beta = is_by_group ? by_group(folder + "beta") : values(folder + "beta", 1);
    const std::size_t per_family = is_by_group ? 1 : groups_;
    for (std::size_t i = 0; i < beta.size() * per_family; ++i) {
      const auto row = whole.begin() + static_cast<std::ptrdiff_t>(i % groups_ * width);
      rates.push_back(beta[i / per_family] *
                      std::accumulate(row, row + static_cast<std::ptrdiff_t>(width), 0.0));
    }
    return rates;
  }

  // A matrix [from][to] for each family. Neutrons whose spectrum is not given are left in their group.
  Vector delayed_production(const std::string& folder, bool& has_spectra) const {
    const Vector rates = delayed_rates(folder);
    const Vector spectra = first_of(folder, {"chi-delayed", "chi", "chi-prompt"});
    has_spectra = rank(folder + "delayed-nu-fission") == 3 || !spectra.empty();
    if (rank(folder + "delayed-nu-fission") == 3) return by_group(folder + "delayed-nu-fission", 2);
    if (rates.size() > kMostFamilies * groups_)
      fail(fmt::format("has more than {} delayed groups, which is the limit", kMostFamilies));
    Vector matrices(rates.size() * groups_);
    for (std::size_t i = 0; i < rates.size(); ++i) {
      if (!has_spectra) matrices[i * groups_ + i % groups_] = rates[i];
      for (std::size_t to = 0; to < groups_ && has_spectra; ++to)
        matrices[i * groups_ + to] = rates[i] * spectra[(i / groups_ * groups_ + to) % spectra.size()];
    }
    return matrices;
  }

  void read_production(const std::string& folder, Data& data) const {
    Vector& matrix = data.production = Vector(groups_ * groups_);
    data.delayed = delayed_production(folder, data.has_delayed_spectra);
    const Vector whole = first_of(folder, {"nu-fission"});
    const Vector chi = first_of(folder, {"chi"});
    if (rank(folder + "nu-fission") == 2 || (!whole.empty() && !chi.empty()))
      return add_production(whole, rank(folder + "nu-fission") == 2 ? Vector() : chi, matrix);
    Vector prompt = first_of(folder, {"prompt-nu-fission"});
    if (prompt.empty() && !whole.empty()) {
      prompt = whole;
      const Vector rates = delayed_rates(folder);
      const std::size_t width = rank(folder + "delayed-nu-fission") == 3 ? groups_ : 1;
      for (std::size_t i = 0; i < rates.size(); ++i) prompt[i / width % groups_] -= rates[i];
    }
    add_production(
        prompt, rank(folder + "prompt-nu-fission") == 2 ? Vector() : first_of(folder, {"chi-prompt", "chi"}),
        matrix);
    if (!data.delayed.empty() && !data.has_delayed_spectra) fail("has delayed neutrons but no chi for them");
    add_production(data.delayed, {}, matrix);
  }

  const Setting& table_;
  std::unique_ptr<ArrayFile> file_;
  std::size_t groups_ = 0;
  std::size_t moments_ = 1;
  std::string name_;
  std::map<double, std::string> folders_;
};

}  // namespace

OpenmcData read_openmc_library(const Setting& table) { return Library(table).at_temperature(); }

}  // namespace isobit::reactor
