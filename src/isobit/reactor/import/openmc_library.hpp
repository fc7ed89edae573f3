#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"

namespace isobit::reactor {

/// Cross sections at one temperature. All of them mix linearly.
struct OpenmcData {
  std::vector<double> transport;
  std::vector<double> absorption;
  std::vector<double> fission;
  std::vector<double> kappa_fission;
  std::vector<double> scatter;     ///< [from][to]
  std::vector<double> production;  ///< [from][to]
  std::vector<double> delayed;     ///< the part of that, by family
  std::vector<double> decay;
  std::vector<double> slowness;
  bool has_delayed_spectra = false;
  bool has_first_moment = false;
  std::string name;
};

/// The material of an mgxs.h5 file that a table of a case names, at its temperature.
OpenmcData read_openmc_library(const Setting& table);

}  // namespace isobit::reactor
