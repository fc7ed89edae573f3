#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "isobit/compute/field.hpp"

namespace isobit {

/// A run's state under names, being saved or being restored, so that one function does both:
///
///     void keep(Archive& archive) override {
///       archive.keep("step", step_);
///       archive.keep("density", density_);
///       if (archive.restoring()) density_.exchange_halos(periodic_);
///     }
///
/// Names and layouts are part of the checkpoint format. Keep numbers, or structs of them without padding.
/// Restoring throws InputError if a name is absent or has another size. Every rank makes the same calls.
class Archive {
 public:
  using Sink = Ranks::Sink<std::byte>;

  /// Saves. Only the first rank's sink gets bytes.
  explicit Archive(Sink sink, const Ranks& ranks = {}) : sink_(std::move(sink)), ranks_(ranks) {}
  /// Saves to the end of `bytes`, which must outlive this.
  static Archive into(std::vector<std::byte>& bytes, const Ranks& ranks = {});
  /// Restores from what a sink got, which must outlive this.
  explicit Archive(std::span<const std::byte> saved);

  bool restoring() const { return pieces_ != nullptr; }
  /// The same archive, with `prefix` and a dot before every name.
  Archive within(const std::string& prefix) const;
  /// Whether there is such a name to restore.
  bool holds(const std::string& name) const { return restoring() && pieces_->contains(prefix_ + name); }

  /// Values that are the same on every rank. A vector or a text takes the length that it was saved with.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void keep(const std::string& name, T& value) {
    keep_bytes(name, std::as_writable_bytes(std::span(&value, 1)));
  }
  template <class T>
  void keep(const std::string& name, std::vector<T>& values) {
    if (restoring()) values.resize(saved_bytes(name) / sizeof(T));
    keep_bytes(name, std::as_writable_bytes(std::span(values)));
  }
  void keep(const std::string& name, std::string& text);
  void keep(const std::string& name, std::vector<std::string>& texts);

  /// The values from `first` of an array of which the ranks hold parts in their order, in a device's memory.
  template <class T>
  void keep_part(const std::string& name, const Device& device, T* values, std::int64_t first,
                 std::int64_t count) {
    keep_part(name, first, count, sizeof(T), [&](std::int64_t done, std::span<std::byte> piece) {
      if (restoring()) return copy_bytes(device, values + done, piece.data(), piece.size());
      copy_bytes(device, piece.data(), values + done, piece.size());
    });
  }
  /// A field without its halos.
  template <class T>
  void keep(const std::string& name, Field<T>& field) {
    keep_part(name, field.device(), field.data(), field.slab().first * field.layer_size(), field.size());
  }
  /// The same for items, such as rows, that lie otherwise in memory. `transfer` fills a piece of whole items
  /// to be saved, or takes one that is restored; `done` of this rank's items came before it.
  void keep_part(const std::string& name, std::int64_t first, std::int64_t count, std::size_t item_bytes,
                 const std::function<void(std::int64_t done, std::span<std::byte> piece)>& transfer);

  /// For saving what each rank alone knows, under names that no other uses. Any rank can restore them.
  void save_own(const std::function<void(Archive&)>& save) const;
  /// Saves in `other` all that this could restore.
  void copy_to(const Archive& other) const;

 private:
  using Pieces = std::vector<std::span<const std::byte>>;

  void keep_bytes(const std::string& name, std::span<std::byte> bytes);
  void write(const std::string& name, std::span<const std::byte> bytes) const;
  const Pieces& saved(const std::string& name) const;
  std::size_t saved_bytes(const std::string& name) const;
  void read(const std::string& name, std::size_t offset, std::span<std::byte> bytes) const;

  Sink sink_;
  Ranks ranks_;
  std::shared_ptr<const std::map<std::string, Pieces>> pieces_;
  std::string prefix_;
};

}  // namespace isobit
