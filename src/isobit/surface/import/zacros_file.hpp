#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "isobit/io/value.hpp"

namespace isobit::surface::zacros {

/// The words of a line that has any. They are counted from 0, which is the keyword. Each accessor checks what
/// it returns, or throws an InputError at the line.
struct Line {
  std::vector<std::string_view> words;
  Location location;

  /// In lower case, as Zacros takes any.
  std::string keyword(std::size_t index = 0) const;
  std::string name(std::size_t index) const;
  double number(std::size_t index) const;
  std::int64_t integer(std::size_t index, std::int64_t lowest,
                       std::int64_t highest = std::int64_t{1} << 62) const;
  /// The only value after the keyword.
  Value only_number() const;
  int only_count(int lowest, int highest) const;
  /// There must be this many words after the keyword.
  void require_values(std::size_t count) const;

  [[noreturn]] void fail(const std::string& message) const;
  /// As a keyword that is not known at this place, where `known` are.
  [[noreturn]] void refuse(const std::vector<std::string>& known) const;
};

/// One of a deck's files, line by line. Its lines point into it.
class File {
 public:
  explicit File(const std::filesystem::path& path);
  File(const File&) = delete;
  File(File&&) = delete;
  File& operator=(const File&) = delete;
  File& operator=(File&&) = delete;
  ~File() = default;

  bool has_more();
  /// `awaited` says what is missing if the file has ended.
  Line next(std::string_view awaited);
  /// The next line, whose keyword must be `keyword`.
  Line expect(std::string_view keyword);
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::string text_;
  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
};

}  // namespace isobit::surface::zacros
