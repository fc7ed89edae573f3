#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "isobit/io/archive.hpp"
#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"

namespace isobit {

/// A hash of all that a run records. Each array and each column is hashed in fixed chunks by global index,
/// and then those hashes in order, so it does not matter in what pieces or order they come.
class Fingerprint : public Recorder {
 public:
  /// From now on, the threads of `host` share the hashing of a large array.
  void use_threads(const Device& host) { host_ = host; }

  void array(const ArrayLayout& layout, ArrayValues values) override;
  void table(const std::string& name, const std::vector<Column>& columns) override;
  void text(const std::string& name, const std::string& lines) override;
  void picture(const std::string& /*name*/, const Map& /*map*/) override {}
  bool wants_pictures() const override { return false; }

  void keep(Archive archive);
  /// 32 hexadecimal digits, of what was recorded and of the solver's report.
  std::string finish(const Value& report) const;

 protected:
  const Device& host() const { return host_; }

 private:
  class Stream {
   public:
    void add(std::span<const std::byte> bytes, const Device& host = Device::cpu());
    void add(const ArrayValues& values, const Device& host);
    void add(const Value& value);
    void add_text(const std::string& text);
    void keep(Archive archive);
    std::string digest() const;

   private:
    std::string chunk_hashes_;
    std::vector<std::byte> open_chunk_;
  };

  Device host_ = Device::cpu();
  std::map<std::string, Stream> streams_;
};

}  // namespace isobit
