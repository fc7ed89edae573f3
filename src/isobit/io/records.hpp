#pragma once

#include <map>
#include <string>
#include <vector>

#include "isobit/compute/buffer.hpp"
#include "isobit/io/fingerprint.hpp"

namespace isobit {

/// Keeps what a run records in memory, in place of a result folder. It draws no pictures.
class Records : public Fingerprint {
 public:
  /// Numbers of one type, or texts.
  class Values {
   public:
    /// The threads of `host` copy numbers.
    void append(const ArrayValues& more, const Device& host);
    const ArrayValues& view() const { return view_; }
    std::size_t size() const {
      return std::visit([](auto all) { return all.size(); }, view_);
    }

   private:
    Buffer<std::byte> numbers_;
    std::vector<std::string> texts_;
    ArrayValues view_;
  };
  struct Array {
    ArrayLayout layout;
    Values values;

    std::vector<std::size_t> shape() const;
  };
  using Table = std::vector<std::pair<std::string, Values>>;

  Records() = default;
  Records(Records&&) = default;

  void array(const ArrayLayout& layout, ArrayValues values) override;
  void table(const std::string& name, const std::vector<Column>& columns) override;
  void text(const std::string& name, const std::string& lines) override;

  const std::map<std::string, Array>& arrays() const { return arrays_; }
  const std::map<std::string, Table>& tables() const { return tables_; }
  const std::map<std::string, std::string>& texts() const { return texts_; }

  void replay_tables(Recorder& other) const;
  /// Records everything again, which gives the same fingerprint.
  void replay(Recorder& other) const;

 private:
  std::map<std::string, Array> arrays_;
  std::map<std::string, Table> tables_;
  std::map<std::string, std::string> texts_;
};

}  // namespace isobit
