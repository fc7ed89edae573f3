#include <cstdio>
#include <isobit/run/driver.hpp>

// Usage: fingerprint CASE FOLDER
int main(int count, char** words) try {
  if (count != 3) return 2;
  const isobit::Value summary = isobit::run_case(isobit::load_case(words[1]), {.folder = words[2]});
  std::puts(summary.at("fingerprint").text().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
