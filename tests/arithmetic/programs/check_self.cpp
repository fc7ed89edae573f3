#include "isobit/arithmetic/self_check.hpp"

#include <cstdio>

int main() {
  const char* fault = isobit::self_check();
  std::puts(fault == nullptr ? "sound" : fault);
}
