#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "isobit/io/csv.hpp"
#include "isobit/io/hdf5_handle.hpp"
#include "isobit/io/records.hpp"
#include "isobit/io/result_folder.hpp"
#include "isobit/io/text_file.hpp"
#include "support/scratch.hpp"
#include "support/solving.hpp"

namespace isobit::test {
namespace {

using std::filesystem::exists;
using testing::HasSubstr;

constexpr std::size_t kMebibyte = 1 << 20;

std::string publish(ResultFolder& results) {
  results.begin_report(false);
  Value summary;
  summary["fingerprint"] = results.close(Value::table(), Value::table());
  results.publish(summary);
  return summary.at("fingerprint").text();
}

std::vector<double> stored(const std::filesystem::path& path, const char* name) {
  const Hdf5Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  const Hdf5Handle dataset(H5Dopen2(file, name, H5P_DEFAULT));
  std::vector<double> values(H5Sget_simple_extent_npoints(Hdf5Handle(H5Dget_space(dataset))));
  H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  return values;
}

TEST(ResultFolder, DoesNotDependOnHowAnArrayIsCutOrWhenItIsWritten) {
  constexpr std::int64_t kRows = 1001;
  std::vector<double> values(6 * kRows * 131);
  std::iota(values.begin(), values.end(), 0.5);
  // The last has layers of two chunks, which pass HDF5's cache by.
  for (const auto& [layers, rows] : std::vector<std::pair<std::int64_t, std::int64_t>>{
           {78, 77}, {Dimension::kGrowing, 77}, {Dimension::kGrowing, kRows}}) {
    const ArrayLayout layout{"density", {{"time", layers}, {"y", rows}, {"x", 131}}};
    const ScratchFolder scratch;
    ResultFolder whole(scratch / "whole");
    whole.use_threads(Device::cpu(2), 0);
    whole.array(layout, values);
    ResultFolder cut(scratch / "cut");
    cut.use_threads(Device::cpu(), kMebibyte);
    std::mt19937 random(1);
    for (std::span<const double> rest = values; !rest.empty();) {
      const std::size_t count = std::min<std::size_t>(rest.size(), random() % (1U << random() % 16));
      cut.array(layout, rest.first(count));
      rest = rest.subspan(count);
    }
    EXPECT_EQ(publish(whole), publish(cut));
    EXPECT_TRUE(stored(scratch / "whole/result.h5", "density") == values);
    EXPECT_TRUE(stored(scratch / "cut/result.h5", "density") == values);
  }
}

TEST(ResultFolder, ResumesFromACheckpointThatWasWrittenBehind) {
  std::vector<double> values(900'000);
  std::iota(values.begin(), values.end(), 0.5);
  const ArrayLayout layout{"density", {{"time", Dimension::kGrowing}, {"x", 1000}}};
  const ScratchFolder scratch;
  {
    ResultFolder first(scratch / "run");
    first.use_threads(Device::cpu(2), kMebibyte);
    first.array(layout, std::span<const double>(values).first(600'000));
    Archive(first.begin_checkpoint()).keep("state", values);
    first.commit_checkpoint();
    first.array(layout, values);
  }
  ResultFolder second(scratch / "run", {.resume = true});
  const CheckpointReader checkpoint(find_checkpoint(scratch / "run").value_or(""), true);
  std::vector<double> state;
  checkpoint.archive().keep("state", state);
  second.restore(checkpoint.archive());
  second.array(layout, std::span<const double>(values).subspan(600'000));
  publish(second);
  EXPECT_TRUE(state == values);
  EXPECT_TRUE(stored(scratch / "run/result.h5", "density") == values);
}

TEST(WriteQueue, GivesAllBytesInOrderThroughASmallRing) {
  std::vector<std::uint64_t> numbers(kMebibyte);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<std::byte> written;
  std::thread::id writer;
  const auto write = [&](std::span<const std::byte> piece) {
    EXPECT_EQ(piece.size() % sizeof(std::uint64_t), 0);
    written.insert(written.end(), piece.begin(), piece.end());
    writer = std::this_thread::get_id();
  };
  WriteQueue queue;
  queue.allow(Device::cpu(), 50'001);
  std::mt19937 random(1);
  for (std::span<const std::uint64_t> rest = numbers; !rest.empty();) {
    const std::size_t count = std::min<std::size_t>(rest.size(), random() % (1U << random() % 15));
    queue.add(std::as_bytes(rest.first(count)), write);
    rest = rest.subspan(count);
  }
  queue.finish();
  EXPECT_TRUE(std::ranges::equal(written, std::as_bytes(std::span(numbers))));
  EXPECT_NE(writer, std::this_thread::get_id());
}

TEST(WriteQueue, ReportsAFailureAndWritesNothingAfterIt) {
  const std::vector<std::byte> bytes(5 * kMebibyte);
  int writes = 0;
  const auto write = [&](std::span<const std::byte> /*piece*/) {
    if (++writes == 2) throw RunError("the disk is full");
  };
  WriteQueue queue;
  queue.allow(Device::cpu(), 32 * kMebibyte);
  const auto go_on = [&] {
    for (int turn = 0; turn < 4; ++turn) queue.add(bytes, write);
    queue.finish();
  };
  EXPECT_THROW(go_on(), RunError);
  EXPECT_THROW(queue.finish(), RunError);
  EXPECT_EQ(writes, 2);
}

TEST(FileStamp, SeesEveryPieceAndTheirOrderOnAnyThreads) {
  const ScratchFolder scratch;
  std::string text = std::string(4 * kMebibyte, 'a') + std::string(4 * kMebibyte, 'b') + "end";
  const auto stamp = [&](int threads) {
    std::filesystem::remove(scratch / "file");
    append_to_file(scratch / "file", text + "added later");
    return stamp_of(scratch / "file", Device::cpu(threads), text.size());
  };
  // From Python's xxhash, by the rule in docs/results.md.
  const FileStamp expected{text.size(), {0x71151f40d3f458f9, 0x629a3d556700dd39}};
  EXPECT_EQ(stamp(1), expected);
  EXPECT_EQ(stamp(3), expected);
  for (const std::size_t place : {std::size_t{0}, 8 * kMebibyte - 1, text.size() - 1}) {
    text[place] ^= 1;
    EXPECT_NE(stamp(3), expected);
    text[place] ^= 1;
  }
  std::rotate(text.begin(), text.begin() + 4 * kMebibyte, text.begin() + 8 * kMebibyte);
  EXPECT_NE(stamp(3), expected);
}

TEST(Records, KeepAnArrayThatGrowsLarge) {
  std::vector<double> values(1000 * 1000);
  std::iota(values.begin(), values.end(), 0.5);
  const ArrayLayout layout{"density", {{"time", Dimension::kGrowing}, {"x", 1000}}};
  Records records;
  records.use_threads(Device::cpu(2));
  std::span<const double> rest = values;
  for (std::size_t count = 0; !rest.empty(); count = std::min(2 * count + 1, rest.size())) {
    records.array(layout, rest.first(count));
    rest = rest.subspan(count);
  }
  const Records::Array& kept = records.arrays().at("density");
  EXPECT_THAT(kept.shape(), testing::ElementsAre(1000, 1000));
  EXPECT_TRUE(std::ranges::equal(std::get<std::span<const double>>(kept.values.view()), values));
  Fingerprint whole;
  whole.array(layout, values);
  EXPECT_EQ(records.finish({}), whole.finish({}));
}

TEST(Fingerprint, SeesEveryBitShapeAndReport) {
  const auto fingerprint = [](std::size_t negated, std::int64_t columns, double k) {
    std::vector<double> values(100000);
    values[negated] = -0.0;
    Fingerprint hash;
    hash.array({"flux", {{"y", 100000 / columns}, {"x", columns}}}, values);
    Value report;
    report["k_eff"] = k;
    return hash.finish(report);
  };
  const std::set<std::string> distinct{fingerprint(0, 10, 1),     fingerprint(1, 10, 1),
                                       fingerprint(32768, 10, 1), fingerprint(99999, 10, 1),
                                       fingerprint(0, 100, 1),    fingerprint(0, 10, 1 + 0x1p-52)};
  EXPECT_EQ(distinct.size(), 6);
}

TEST(ResultFolder, ReplacesResultsOnlyWhenAskedAndOnlyWithWholeOnes) {
  const ScratchFolder scratch;
  const std::vector<double> values{1};
  {
    ResultFolder first(scratch / "out");
    EXPECT_THAT(input_error([&] { ResultFolder(scratch / "out", {.overwrite = true}); }),
                HasSubstr("another run"));
    first.table("old", {{"a", values}});
    publish(first);
  }
  append_to_file(scratch / "out/notes.csv", "mine");
  EXPECT_THAT(input_error([&] { const ResultFolder again(scratch / "out"); }), HasSubstr("--overwrite"));
  ResultFolder(scratch / "out", {.overwrite = true}).table("old", {{"failed", values}});
  EXPECT_EQ(read_text_file(scratch / "out/old.csv"), "a\n1\n");

  ResultFolder second(scratch / "out", {.overwrite = true});
  publish(second);
  EXPECT_FALSE(exists(scratch / "out/old.csv"));
  EXPECT_TRUE(exists(scratch / "out/notes.csv"));
}

TEST(ResultFolder, LeavesNothingOfAFailedRun) {
  const ScratchFolder scratch;
  ResultFolder(scratch / "out").coordinate("x", std::vector{1.0});
  EXPECT_FALSE(exists(scratch / "out"));
}

TEST(Csv, KeepsNumbersExactAndTextAsText) {
  const std::vector<std::string> names{"=1+1", "a,\"b\"", "CO"};
  const std::vector<double> values{0.1 + 0.2, NAN, -1e-300};
  const std::vector<Column> columns{{"@name", names}, {"value", values}};
  EXPECT_EQ(csv_header(columns) + csv_rows(columns),
            "\"'@name\",value\n\"'=1+1\",0.30000000000000004\n\"a,\"\"b\"\"\",\nCO,-1e-300\n");
}

}  // namespace
}  // namespace isobit::test
