#include "isobit/io/archive.hpp"

#include <algorithm>
#include <cstring>

#include "isobit/compute/errors.hpp"

// An archive is a row of records: a name and a piece of its bytes, each after its length in 64 bits.
// Pieces of one name follow on from each other.
namespace isobit {
namespace {

[[noreturn]] void refuse(const std::string& what) {
  throw InputError("the checkpoint does not fit this case: " + what);
}

void put_counted(const Archive::Sink& sink, std::span<const std::byte> bytes) {
  const std::uint64_t length = bytes.size();
  sink(std::as_bytes(std::span(&length, 1)));
  sink(bytes);
}

std::span<const std::byte> take_counted(std::span<const std::byte>& rest) {
  std::uint64_t length = 0;
  if (rest.size() >= sizeof length) std::memcpy(&length, rest.data(), sizeof length);
  if (rest.size() < sizeof length || length > rest.size() - sizeof length) refuse("a record is cut short");
  const auto bytes = rest.subspan(sizeof length, length);
  rest = rest.subspan(sizeof length + length);
  return bytes;
}

std::string text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

Archive::Archive(std::span<const std::byte> saved) {
  std::map<std::string, Pieces> pieces;
  while (!saved.empty()) {
    Pieces& of_name = pieces[text_of(take_counted(saved))];
    of_name.push_back(take_counted(saved));
  }
  pieces_ = std::make_shared<const std::map<std::string, Pieces>>(std::move(pieces));
}

Archive Archive::into(std::vector<std::byte>& bytes, const Ranks& ranks) {
  return Archive([&bytes](auto more) { bytes.insert(bytes.end(), more.begin(), more.end()); }, ranks);
}

Archive Archive::within(const std::string& prefix) const {
  Archive inner = *this;
  inner.prefix_ += prefix + ".";
  return inner;
}

void Archive::keep(const std::string& name, std::string& text) {
  if (restoring()) text.resize(saved_bytes(name));
  keep_bytes(name, std::as_writable_bytes(std::span(text)));
}

void Archive::keep(const std::string& name, std::vector<std::string>& texts) {
  std::vector<std::byte> joined;
  for (const std::string& text : texts) {
    put_counted([&](auto bytes) { joined.insert(joined.end(), bytes.begin(), bytes.end()); },
                std::as_bytes(std::span(text)));
  }
  keep(name, joined);
  if (!restoring()) return;
  texts.clear();
  for (std::span<const std::byte> rest = joined; !rest.empty();) texts.push_back(text_of(take_counted(rest)));
}

void Archive::keep_part(const std::string& name, std::int64_t first, std::int64_t count,
                        std::size_t item_bytes,
                        const std::function<void(std::int64_t, std::span<std::byte>)>& transfer) {
  constexpr std::size_t kPieceBytes = std::size_t{2} << 20;
  const auto most = static_cast<std::int64_t>(std::max<std::size_t>(kPieceBytes / item_bytes, 1));
  std::vector<std::byte> room(std::min(most, count) * item_bytes);
  const auto in_pieces = [&](const auto& action) {
    for (std::int64_t done = 0; done < count; done += most)
      action(done, std::span(room).first(std::min(most, count - done) * item_bytes));
  };
  if (restoring()) {
    return in_pieces([&](std::int64_t done, std::span<std::byte> piece) {
      read(name, (first + done) * item_bytes, piece);
      transfer(done, piece);
    });
  }
  ranks_.funnel<std::byte>(
      [&](const Sink& sink) {
        in_pieces([&](std::int64_t done, std::span<std::byte> piece) {
          transfer(done, piece);
          sink(piece);
        });
      },
      [&](std::span<const std::byte> piece) { write(name, piece); });
}

void Archive::save_own(const std::function<void(Archive&)>& save) const {
  ranks_.funnel<std::byte>(
      [&](const Sink& sink) {
        Archive own(sink);
        own.prefix_ = prefix_;
        save(own);
      },
      [&](std::span<const std::byte> bytes) { sink_(bytes); });
}

void Archive::copy_to(const Archive& other) const {
  for (auto entry = pieces_->lower_bound(prefix_);
       entry != pieces_->end() && entry->first.starts_with(prefix_); ++entry) {
    for (const auto piece : entry->second) other.write(entry->first.substr(prefix_.size()), piece);
  }
}

void Archive::keep_bytes(const std::string& name, std::span<std::byte> bytes) {
  if (!restoring()) return write(name, bytes);
  if (saved_bytes(name) != bytes.size()) refuse(prefix_ + name + " has another size");
  read(name, 0, bytes);
}

void Archive::write(const std::string& name, std::span<const std::byte> bytes) const {
  if (!ranks_.is_first()) return;
  const std::string full_name = prefix_ + name;
  put_counted(sink_, std::as_bytes(std::span(full_name)));
  put_counted(sink_, bytes);
}

const Archive::Pieces& Archive::saved(const std::string& name) const {
  if (!holds(name)) refuse("it has no " + prefix_ + name);
  return pieces_->at(prefix_ + name);
}

std::size_t Archive::saved_bytes(const std::string& name) const {
  std::size_t bytes = 0;
  for (const auto piece : saved(name)) bytes += piece.size();
  return bytes;
}

void Archive::read(const std::string& name, std::size_t offset, std::span<std::byte> bytes) const {
  for (auto piece : saved(name)) {
    if (bytes.empty()) break;
    const std::size_t skipped = std::min(offset, piece.size());
    offset -= skipped;
    piece = piece.subspan(skipped, std::min(bytes.size(), piece.size() - skipped));
    std::ranges::copy(piece, bytes.begin());
    bytes = bytes.subspan(piece.size());
  }
  if (!bytes.empty()) refuse(prefix_ + name + " is too short");
}

}  // namespace isobit
