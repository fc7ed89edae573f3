#include "isobit/diagnose/explain/headers.hpp"

#include <vector>

#include "isobit/compute/errors.hpp"

namespace isobit::diagnose {

std::filesystem::path find_headers(const std::filesystem::path& given) {
  std::error_code ignored;
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  using Paths = std::vector<std::filesystem::path>;
  for (const auto& folder :
       given.empty() ? Paths{here / "include", here / "../include", here / "../src"} : Paths{given}) {
    if (std::filesystem::exists(folder / "isobit/arithmetic/replace_math.hpp", ignored))
      return std::filesystem::canonical(folder);
  }
  throw InputError("cannot find isobit's headers; give --headers the folder that holds isobit/arithmetic/");
}

}  // namespace isobit::diagnose
