#include "isobit/io/arrays/array_file.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "isobit/io/hdf5_handle.hpp"
#include "isobit/io/result_file.hpp"
#include "isobit/io/text_file.hpp"
#include "support/scratch.hpp"
#include "support/solving.hpp"

// tests/cli/test_diagnose_compare.py checks the readers on files that NumPy, h5py and netCDF4 write.
namespace isobit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A 3 x 4 x 5 array of big-endian int16 whose values are their row-major positions.
std::string counting_npy(bool fortran) {
  const std::string header = std::string("{'descr': '>i2', 'fortran_order': ") +
                             (fortran ? "True" : "False") + ", 'shape': (3, 4, 5), }\n";
  std::string file = std::string("\x93NUMPY\1", 8) + static_cast<char>(header.size()) + '\0' + header;
  for (int n = 0; n < 60; ++n)
    file += {'\0', static_cast<char>(fortran ? n % 3 * 20 + n / 3 % 4 * 5 + n / 12 : n)};
  return file;
}

std::vector<double> counting(std::int64_t first, std::int64_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void expect_every_piece_counts(const ArrayFile& file, const ArrayInfo& array) {
  ASSERT_THAT(array.shape, ElementsAre(3, 4, 5));
  for (std::int64_t first = 0; first < 60; ++first) {
    for (std::int64_t last = first; last < 60; ++last) {
      ASSERT_EQ(to_doubles(file.read_range(array, first, last - first + 1)),
                counting(first, last - first + 1));
      const Shape corner{first / 20, first / 5 % 4, first % 5};
      const Shape size{last / 20 - corner[0] + 1, last / 5 % 4 - corner[1] + 1, last % 5 - corner[2] + 1};
      if (size[1] < 0 || size[2] < 0) continue;
      std::vector<double> box(size[0] * size[1] * size[2]);
      for (std::int64_t n = 0; n < std::ssize(box); ++n) {
        const std::int64_t position =
            first + n / size[2] / size[1] * 20 + n / size[2] % size[1] * 5 + n % size[2];
        box[n] = static_cast<double>(position);
      }
      ASSERT_EQ(to_doubles(file.read(array, corner, size)), box);
    }
  }
}

TEST(ArrayFile, ReadsEveryBoxAndRangeOfNpyInEitherOrder) {
  for (const bool fortran : {false, true}) {
    const test::ScratchFolder folder;
    append_to_file(folder / "a.npy", counting_npy(fortran));
    const auto file = open_array_file(folder / "a.npy");
    EXPECT_EQ(file->arrays().at(0).type.name(), "int16");
    expect_every_piece_counts(*file, file->arrays().at(0));
  }
}

TEST(ArrayFile, ReadsEveryBoxAndRangeOfHdf5WithItsNames) {
  const test::ScratchFolder folder;
  ResultFile written(folder / "a.h5");
  written.append({"u", {{"time", 3}, {"y", 4}, {"x", 5}}, "m/s", ""},
                 std::span<const double>(counting(0, 60)));
  written.close(Value::table());
  const auto file = open_array_file(folder / "a.h5");
  const ArrayInfo* u = file->find("u");
  ASSERT_NE(u, nullptr);
  EXPECT_THAT(u->dimensions, ElementsAre("time", "y", "x"));
  ASSERT_EQ(u->attributes.size(), 1U);
  EXPECT_EQ(u->attribute("units")->text(), "m/s");
  expect_every_piece_counts(*file, *u);
  EXPECT_THROW(file->read(*u, {0, 0, 1}, {1, 1, 5}), std::out_of_range);
}

// As NetCDF or h5py does, where it uses the same HDF5 library.
TEST(ArrayFile, ReadsHdf5ThatThisProcessHoldsOpenWithALock) {
  const test::ScratchFolder folder;
  ResultFile written(folder / "a.h5");
  written.append({"u", {{"x", 60}}, "", ""}, std::span<const double>(counting(0, 60)));
  written.close(Value::table());
  const Hdf5Handle held(H5Fopen((folder / "a.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  ASSERT_TRUE(held.is_valid());
  const auto file = open_array_file(folder / "a.h5");
  EXPECT_EQ(to_doubles(file->read_range(*file->find("u"), 0, 60)), counting(0, 60));
}

TEST(ArrayFile, ServesSeveralThreadsAtOnce) {
  const test::ScratchFolder folder;
  append_to_file(folder / "a.npy", counting_npy(true));
  ResultFile written(folder / "a.h5");
  written.append({"array", {{"z", 3}, {"y", 4}, {"x", 5}}, "", ""}, std::span<const double>(counting(0, 60)));
  written.close(Value::table());
  for (const char* name : {"a.npy", "a.h5"}) {
    const auto shared = open_array_file(folder / name);
    const auto read = [&] {
      for (int first = 0; first < 50; ++first) {
        const auto own = open_array_file(folder / name);
        for (const ArrayFile* file : {own.get(), shared.get()})
          EXPECT_EQ(to_doubles(file->read_range(*file->find("array"), first, 10)), counting(first, 10));
      }
    };
    const std::array threads{std::jthread(read), std::jthread(read), std::jthread(read), std::jthread(read)};
  }
}

TEST(ArrayFile, RefusesAFileThatIsCutAnywhere) {
  const std::string whole = counting_npy(false);
  for (std::size_t length = 0; length < whole.size(); ++length) {
    const test::ScratchFolder folder;
    append_to_file(folder / "a.npy", whole.substr(0, length));
    EXPECT_THAT(test::input_error([&] { open_array_file(folder / "a.npy"); }), HasSubstr("a.npy: is "));
  }
}

}  // namespace
}  // namespace isobit
