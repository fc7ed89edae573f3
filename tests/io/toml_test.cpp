#include <gmock/gmock.h>

#include "isobit/io/toml.hpp"
#include "support/solving.hpp"

namespace isobit::test {
namespace {

using testing::HasSubstr;

std::string read_back(const std::string& text) { return to_toml(parse_toml(text, "case.toml")); }

TEST(Toml, ReadsNumbersAsFortranWritesThem) {
  EXPECT_EQ(read_back("a = 1.5D-3\nb = [2., .5, [-1d+2,\n +3.E0]]\nc = { d = 0.1d0, e = [{ f = 7D2 }] }"),
            read_back("a = 1.5e-3\nb = [2.0, 0.5, [-100.0, 3.0]]\nc = { d = 0.1, e = [{ f = 700.0 }] }"));
  for (const char* value : {"1.5-3", "1.5D", "1,5", "1.2.3", "1D999"})
    EXPECT_THAT(input_error([&] { read_back(std::string("\na = ") + value); }), HasSubstr("case.toml:2:"))
        << value;
}

TEST(Toml, LeavesKeysAndTextsAsTheyAre) {
  const Value tree = parse_toml(R"toml(1d2 = "\" = 1d2 # one\\"
a = ['\', 0x1d2, { b = 1, 2d0 = '''= 1. #'''' }, """ = 2.
#"""""]
[3d0.4]
)toml",
                                "case.toml");
  EXPECT_EQ(tree.at("1d2").text(), "\" = 1d2 # one\\");
  const std::vector<Value>& items = tree.at("a").items();
  EXPECT_EQ(items.at(1).integer(), 0x1d2);
  EXPECT_EQ(items.at(2).at("2d0").text(), "= 1. #'");
  EXPECT_EQ(items.at(3).text(), " = 2.\n#\"\"");
  EXPECT_NE(tree.at("3d0").find("4"), nullptr);
}

TEST(Toml, TakesAnyLineEndsAndCommentsInAnyEncoding) {
  const Value tree =
      parse_toml("\xEF\xBB\xBF# it's 5 \xC5\r\na = [1, # \xB0\r\r\n2]\rb =\t'''x\r\ny'''", "case.toml");
  EXPECT_EQ(to_toml(tree), read_back("a = [1, 2]\nb = \"x\\ny\""));
  EXPECT_EQ(tree.at("b").location.line, 4);
}

TEST(Toml, RefusesWhatIsTooLargeOrTooDeep) {
  std::string deep = "\na";
  std::string wide;
  for (int index = 0; index < 100'000; ++index) {
    deep += ".a";
    wide += "a" + std::to_string(index) + " = 1\n";
  }
  EXPECT_EQ(input_error([&] { read_back(deep + " = 1"); }),
            "case.toml:2: a dotted key may have 32 parts at most");
  EXPECT_THAT(input_error([&] { read_back(wide); }), HasSubstr("has 100000 keys, and the most is 20000"));
  const std::string commas(10'000'000, ',');  // NOLINT(bugprone-string-constructor): that is the limit
  EXPECT_THAT(input_error([&] { read_back("a = [" + commas); }), HasSubstr("10000000 values at most"));
  EXPECT_THAT(input_error([&] { read_back("a = " + std::string(100'000, '[')); }), HasSubstr("256"));
}

}  // namespace
}  // namespace isobit::test
