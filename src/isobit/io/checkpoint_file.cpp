#include "isobit/io/checkpoint_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>

#include "isobit/compute/errors.hpp"

namespace isobit {
namespace {

struct Header {
  std::array<char, 20> signature{"isobit checkpoint\n"};
  std::uint32_t version = kFormatVersion;
};

template <class T>
T value_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace

CheckpointWriter::CheckpointWriter(std::filesystem::path path, const Device& host, std::size_t most_behind)
    : host_(host), path_(std::move(path)), draft_(path_.string() + ".part"), file_(draft_, std::ios::binary) {
  writes_.allow(host, most_behind);
  const Header header;
  write(std::as_bytes(std::span(&header, 1)));
}

CheckpointWriter::~CheckpointWriter() {
  std::error_code ignored;
  std::filesystem::remove(draft_, ignored);
}

void CheckpointWriter::check() const {
  if (!file_)
    throw RunError("cannot write " + draft_.string() + ": " + std::generic_category().message(errno));
}

void CheckpointWriter::put(std::span<const std::byte> bytes) {
  file_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  check();
}

void CheckpointWriter::write(std::span<const std::byte> bytes) {
  writes_.add(bytes, [this](std::span<const std::byte> piece) { put(piece); });
}

void CheckpointWriter::commit(bool durable) {
  writes_.finish();
  file_.flush();
  check();
  const FileStamp stamp = stamp_of(draft_, host_);
  put(std::as_bytes(std::span(&stamp, 1)));
  file_.close();
  check();
  if (durable) flush_to_disk(draft_);
  std::filesystem::rename(draft_, path_);
  if (durable) flush_to_disk(path_.parent_path());
}

CheckpointReader::CheckpointReader(const std::filesystem::path& path, bool verify) : file_(path) {
  const auto damaged = [&](const char* sign) {
    return InputError({path.string()},
                      fmt::format("the checkpoint is damaged: {}; restore it from a copy, or "
                                  "start afresh with --overwrite in place of --resume",
                                  sign));
  };
  const std::span<const std::byte> bytes = file_.bytes();
  if (bytes.size() < sizeof(Header) + sizeof(FileStamp)) throw damaged("it is cut short");
  const auto header = value_at<Header>(bytes.data());
  if (header.signature != Header().signature) throw damaged("it does not begin as one");
  if (header.version > kFormatVersion) {
    throw InputError({path.string()},
                     fmt::format("the checkpoint has the newer format {}, and this isobit reads up to {}; "
                                 "resume it with the release that wrote it, or a later one",
                                 header.version, kFormatVersion));
  }
  const auto stamped = bytes.first(bytes.size() - sizeof(FileStamp));
  const auto stamp = value_at<FileStamp>(stamped.data() + stamped.size());
  if (stamp.length != stamped.size()) throw damaged("it does not have its full length");
  if (verify && file_.stamp(Device::cpu(), stamped.size()) != stamp)
    throw damaged("its checksum does not match");
  body_ = stamped.subspan(sizeof(Header));
}

}  // namespace isobit
