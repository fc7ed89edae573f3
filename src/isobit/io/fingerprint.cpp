#include "isobit/io/fingerprint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "isobit/compute/tasks.hpp"

namespace isobit {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are hashed as they lie in memory");

constexpr std::size_t kChunkBytes = std::size_t{1} << 18;
constexpr std::size_t kDigits = 32;

std::string hash(std::span<const std::byte> bytes) {
  const XXH128_hash_t words = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", words.high64, words.low64);
}

template <class Number>
std::span<const std::byte> bytes_of(const Number& number) {
  return std::as_bytes(std::span(&number, 1));
}

}  // namespace

void Fingerprint::Stream::add(std::span<const std::byte> bytes, const Device& host) {
  if (!open_chunk_.empty()) {
    const auto piece = bytes.first(std::min(bytes.size(), kChunkBytes - open_chunk_.size()));
    bytes = bytes.subspan(piece.size());
    open_chunk_.insert(open_chunk_.end(), piece.begin(), piece.end());
    if (open_chunk_.size() < kChunkBytes) return;
    chunk_hashes_ += hash(open_chunk_);
  }
  if (const std::size_t chunks = bytes.size() / kChunkBytes; chunks > 0) {
    chunk_hashes_.append(chunks * kDigits, ' ');
    const std::span digits = std::span(chunk_hashes_).last(chunks * kDigits);
    for_each_task(host, static_cast<std::int64_t>(chunks), [&](std::int64_t chunk, int /*worker*/) {
      std::ranges::copy(hash(bytes.subspan(chunk * kChunkBytes, kChunkBytes)), &digits[chunk * kDigits]);
    });
    bytes = bytes.subspan(chunks * kChunkBytes);
  }
  open_chunk_.assign(bytes.begin(), bytes.end());
}

void Fingerprint::Stream::add_text(const std::string& text) {
  add(bytes_of(std::uint64_t{text.size()}));
  add(std::as_bytes(std::span(text)));
}

void Fingerprint::Stream::add(const ArrayValues& values, const Device& host) {
  if (const auto* texts = std::get_if<std::span<const std::string>>(&values)) {
    for (const std::string& text : *texts) add_text(text);
  } else {
    add(std::visit([](auto numbers) { return std::as_bytes(numbers); }, values), host);
  }
}

void Fingerprint::Stream::add(const Value& value) {
  add(bytes_of(value.kind()));
  add(bytes_of(value.integer()));
  add(bytes_of(value.number()));
  add_text(value.text());
  add(bytes_of(std::uint64_t{value.items().size()}));
  for (const std::string& key : value.keys()) add_text(key);
  for (const Value& item : value.items()) add(item);
}

void Fingerprint::Stream::keep(Archive archive) {
  archive.keep("chunk_hashes", chunk_hashes_);
  archive.keep("open_chunk", open_chunk_);
}

std::string Fingerprint::Stream::digest() const {
  const std::string hashes = chunk_hashes_ + hash(open_chunk_);
  return hash(std::as_bytes(std::span(hashes)));
}

void Fingerprint::array(const ArrayLayout& layout, ArrayValues values) {
  std::string name = layout.name;
  for (const Dimension& dimension : layout.dimensions) name += fmt::format("[{}]", dimension.size);
  streams_[name].add(values, host_);
}

void Fingerprint::table(const std::string& name, const std::vector<Column>& columns) {
  for (const Column& column : columns) streams_[name + ".csv/" + column.name].add(column.values, host_);
}

void Fingerprint::text(const std::string& name, const std::string& lines) {
  streams_[name + ".txt"].add(std::as_bytes(std::span(lines)));
}

void Fingerprint::keep(Archive archive) {
  std::vector<std::string> names;
  names.reserve(streams_.size());
  for (const auto& [name, stream] : streams_) names.push_back(name);
  archive.keep("streams", names);
  for (const std::string& name : names) streams_[name].keep(archive.within(name));
}

std::string Fingerprint::finish(const Value& report) const {
  Stream all;
  for (const auto& [name, stream] : streams_) {
    all.add_text(name);
    all.add_text(stream.digest());
  }
  all.add(report);
  return all.digest();
}

}  // namespace isobit
