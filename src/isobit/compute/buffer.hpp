#pragma once

#include <cassert>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "isobit/compute/memory.hpp"

namespace isobit {

/// An array in a device's memory, zeroed at first. Kernels are given `data()`.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(const Device& device, std::size_t size)
      : device_(device), size_(size), data_(static_cast<T*>(allocate_zeroed(device, size * sizeof(T)))) {}
  Buffer(const Device& device, std::span<const T> values) : Buffer(device, values.size()) { upload(values); }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(size_, other.size_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Buffer() { release(device_, data_, size_ * sizeof(T)); }

  const Device& device() const { return device_; }
  std::size_t size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }

  /// Adds zeros. Large memory of the host is not copied for that.
  void enlarge(std::size_t size) {
    assert(size >= size_);
    data_ = static_cast<T*>(enlarged(device_, data_, size_ * sizeof(T), size * sizeof(T)));
    size_ = size;
  }
  void zero() { zero_bytes(device_, data_, size_ * sizeof(T)); }
  void copy_from(const Buffer& other) {
    assert(other.size_ == size_);
    copy_bytes(device_, data_, other.data_, size_ * sizeof(T));
  }
  void upload(std::span<const T> values, std::size_t first = 0) {
    assert(first + values.size() <= size_);
    copy_bytes(device_, data_ + first, values.data(), values.size_bytes());
  }
  void download(std::span<T> values, std::size_t first = 0) const {
    assert(first + values.size() <= size_);
    copy_bytes(device_, values.data(), data_ + first, values.size_bytes());
  }
  std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    download(values);
    return values;
  }

 private:
  Device device_ = Device::cpu();
  std::size_t size_ = 0;
  T* data_ = nullptr;
};

}  // namespace isobit
