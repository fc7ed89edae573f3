#pragma once

#include <hdf5.h>

#include <utility>

namespace isobit {

/// Owns an HDF5 identifier of any kind. A failed call's negative identifier makes an empty handle.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id = H5I_INVALID_HID) : id_(id) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(other.release()) {}
  Hdf5Handle& operator=(Hdf5Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Hdf5Handle() {
    if (is_valid()) H5Idec_ref(id_);
  }

  bool is_valid() const { return id_ >= 0; }
  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

}  // namespace isobit
