#include <gtest/gtest.h>

#include <cmath>

#include "isobit/flow/calendar.hpp"
#include "isobit/flow/packing.hpp"
#include "isobit/flow/units.hpp"
#include "isobit/io/arrays/array_file.hpp"

namespace isobit::flow {
namespace {

using Kind = ElementType::Kind;
constexpr double kDay = 86400;

TEST(Units, SpeedsAreReadAsFilesSpellThem) {
  for (const char* text : {"m/s", "M/S", "m s-1", "m s**-1", "m s^-1", "m.s-1", "meters/second",
                           "metres per second", "m/sec", "ms-1", " m/s "}) {
    EXPECT_EQ(speed_unit(text), 1) << text;
  }
  EXPECT_EQ(speed_unit("centimeter/s"), 0.01);
  EXPECT_EQ(speed_unit("km/h"), 1000.0 / 3600);
  EXPECT_EQ(speed_unit("knots"), 1852.0 / 3600);
  EXPECT_EQ(speed_unit("Pa s-1", true), 1);
  for (const char* text : {"", "m", "m s", "m/s2", "m s-2", "m/ms", "Pa/s", "K"})
    EXPECT_FALSE(speed_unit(text)) << text;
  EXPECT_FALSE(duration_unit("month"));
}

TEST(Calendar, DatesAreReadAsFilesSpellThem) {
  for (const char* text :
       {"1996-01-05 06:00", "1996-1-5 6:00:0.0", "1996-01-05T06:00:00Z", "1996-01-05 06:00:00 UTC",
        "1996-01-05 00:00 -6:00", "1996-01-05T11:30:00+05:30", "1996-01-05T11:30:00+0530"}) {
    EXPECT_EQ(parse_date(text, Calendar::kStandard), 820821600) << text;
  }
  for (const char* text : {"", "1996", "1996-13-01", "1997-02-29", "1996-01-05 25:00", "1996-01-05 noon"}) {
    EXPECT_FALSE(parse_date(text, Calendar::kStandard)) << text;
  }
  EXPECT_EQ(format_date(820821600, Calendar::kStandard), "1996-01-05 06:00:00");
  EXPECT_EQ(format_date(820821600, Calendar::kNoLeap), "");
}

TEST(Calendar, EachHasItsOwnYear) {
  const auto days = [](const char* from, const char* to, const char* name) {
    const Calendar calendar = calendar_named(name).value_or(Calendar::kJulian);
    return (parse_date(to, calendar).value_or(NAN) - parse_date(from, calendar).value_or(NAN)) / kDay;
  };
  EXPECT_EQ(days("2000-01-01", "2001-01-01", "gregorian"), 366);
  EXPECT_EQ(days("2000-01-01", "2001-01-01", "noleap"), 365);
  EXPECT_EQ(days("2000-02-30", "2001-02-30", "360_day"), 360);
  EXPECT_EQ(days("1900-01-01", "1901-01-01", "julian"), 366);
  EXPECT_EQ(days("1582-10-04", "1582-10-15", "standard"), 1);
  EXPECT_EQ(days("1582-10-04", "1582-10-15", "proleptic_gregorian"), 11);
  // The first time of the NCEP reanalysis.
  EXPECT_EQ(days("1-1-1 00:00:0.0", "1948-01-01", "") * 24, 17067072);
  EXPECT_EQ(days("0000-01-01 00:00:00", "0000-02-01", ""), 31);
}

Attribute real(const std::string& name, std::vector<double> values) {
  return {name, {Kind::kReal, 8}, std::move(values)};
}
Attribute whole(const std::string& name, std::vector<std::int64_t> values) {
  return {name, {Kind::kSigned, 2}, std::move(values)};
}
Packing packing_of(ElementType type, std::vector<Attribute> attributes) {
  return Packing::of({.type = type, .attributes = std::move(attributes)});
}

TEST(Packing, ANanFillHidesNoPackedValue) {
  const Packing packing = packing_of(
      {Kind::kSigned, 2}, {real("_FillValue", {NAN}), real("scale_factor", {-0.5}), real("add_offset", {3})});
  EXPECT_EQ(packing.unpack(0), 3);
  EXPECT_EQ(packing.unpack(-32767), 16386.5);
}

TEST(Packing, FillsAndRangesApplyToStoredValuesInTheirOwnType) {
  EXPECT_TRUE(std::isnan(packing_of({Kind::kReal, 4}, {real("missing_value", {-99.9})}).unpack(-99.9F)));
  EXPECT_TRUE(std::isnan(packing_of({Kind::kReal, 4}, {}).unpack(9.96921e36F)));
  const Packing packed =
      packing_of({Kind::kSigned, 2},
                 {real("scale_factor", {0.5}), whole("valid_range", {-10, 10}), whole("missing_value", {4})});
  EXPECT_EQ(packed.unpack(8), 4);
  EXPECT_TRUE(std::isnan(packed.unpack(4)));
  EXPECT_TRUE(std::isnan(packed.unpack(11)));
}

TEST(Packing, ARealRangeOfPackedIntegersIsInUnpackedUnits) {
  const Packing packing =
      packing_of({Kind::kSigned, 2}, {real("scale_factor", {0.01}), real("valid_range", {-125, 160})});
  EXPECT_EQ(packing.unpack(5000), 50);
  EXPECT_TRUE(std::isnan(packing.unpack(17000)));
}

TEST(Packing, SignedBytesMayStandForUnsignedOnes) {
  const Attribute is_unsigned{"_Unsigned", {Kind::kText}, std::vector<std::string>{"true"}};
  EXPECT_EQ(packing_of({Kind::kSigned, 1}, {is_unsigned}).unpack(-2), 254);
}

}  // namespace
}  // namespace isobit::flow
