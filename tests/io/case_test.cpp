#include <gmock/gmock.h>

#include <map>
#include <random>

#include "isobit/io/json.hpp"
#include "isobit/io/toml.hpp"
#include "support/solving.hpp"

namespace isobit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kCase = R"toml([parameters]
area = "side^2"
side = 4

[grid]
size = ["area", 1e3]
map = """
1 2
3 4
"""

[[reaction]]
rate = -1
[[reaction]]
rate = 2.0
name = "é \"quoted\" \\ \t"

[run]
mode = "exact"
"odd key" = { on = true, none = [], tiny = 5e-324 }
)toml";

TEST(Value, FindsItsKeysAsATableGrowsAndShrinks) {
  std::mt19937 random(1);
  Value table = Value::table();
  std::map<std::string, int> expected;
  for (int turn = 0; turn < 6000; ++turn) {
    const std::string key = std::to_string(random() % 100);
    const Value* found = table.find(key);
    ASSERT_EQ(found != nullptr ? found->integer() : -1, expected.contains(key) ? expected[key] : -1);
    const bool is_growing = turn / 1000 % 2 == 0;
    if ((random() % 20 == 0) == is_growing) {
      table.erase(key);
      expected.erase(key);
    } else {
      table[key] = expected[key] = turn;
    }
  }
  EXPECT_EQ(table.keys().size(), expected.size());
}

TEST(Setting, ReadsFormulasOfParametersInAnyOrder) {
  const Setting root = case_from_text(kCase);
  EXPECT_EQ(root["grid"]["size"].items(2)[0].integer(), 16);
  EXPECT_EQ(root["grid"]["size"].items(2)[1].integer(), 1000);
  EXPECT_EQ(root.section("absent").get("seed", 7).integer(), 7);
  EXPECT_THAT(root.value().keys(), ElementsAre("parameters", "grid", "reaction", "run"));
}

TEST(Setting, NamesFileLineKeyAndRemedy) {
  const Setting root = case_from_text(kCase);
  EXPECT_EQ(input_error([&] { root["reaction"].items()[0]["rate"].non_negative(); }),
            "case.toml:13: reaction[0].rate: must be 0 or more, not negative (-1)");
  EXPECT_EQ(input_error([&] { root["grid"].allow_only({"sise", "map"}); }),
            "case.toml:6: grid.size: unknown key; did you mean \"sise\"?");
  EXPECT_EQ(input_error([&] { root["run"]["mode"].choice({"block", "other"}); }),
            "case.toml:19: run.mode: \"exact\" is not known; use one of: block, other");
  EXPECT_EQ(input_error([&] { root["grid"]["map"].fail("ragged", 1); }), "case.toml:9: grid.map: ragged");
  EXPECT_EQ(input_error([&] { root["run"]["time"]; }), "case.toml:18: run: \"time\" is missing; add it");
  EXPECT_THAT(input_error([&] { root["grid"]["size"].items(3); }), HasSubstr("must have 3 values, not 2"));
}

TEST(Setting, RefusesWhatIsNotAFiniteOrWholeNumber) {
  for (const char* value : {"nan", "inf", "\"1/0\"", "2.5", "1e19", "true", "[1]"}) {
    const Setting root = case_from_text(std::string("count = ") + value);
    EXPECT_THAT(input_error([&] { root["count"].integer(); }), HasSubstr("case.toml:1: count: must be"))
        << value;
  }
}

TEST(Setting, FindsCyclesAndBadNamesAmongParameters) {
  EXPECT_THAT(input_error([] { case_from_text("[parameters]\na = 'b'\nb = '2*a'"); }),
              HasSubstr("a -> b -> a"));
  EXPECT_THAT(input_error([] { case_from_text("[parameters]\np-CO = 1"); }), HasSubstr("case.toml:2"));
}

TEST(Toml, ReadsFilesAsWindowsSavesThem) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char character : std::string(kCase))
    saved += character == '\n' ? "\r\n" : std::string(1, character);
  EXPECT_EQ(to_json(parse_toml(saved, "a")), to_json(parse_toml(kCase, "a")));
  EXPECT_EQ(case_from_text(saved)["grid"]["map"].location().line, 8);
}

TEST(Toml, WritesWhatReadsBackTheSame) {
  const Value tree = parse_toml(kCase, "a");
  EXPECT_EQ(to_json(parse_toml(to_toml(tree), "b")), to_json(tree));
  EXPECT_EQ(to_toml(parse_json(to_json(tree), "c")), to_toml(tree));
}

TEST(Overrides, TakeTomlOrBareWords) {
  const Setting root =
      case_from_text(kCase, {"run.mode=block", "parameters.side = 5", "reaction[1].rate=side/2",
                             "grid.size[1]=9", "new.table.list=[1, 2]", "run.\"odd key\".on=false"});
  EXPECT_EQ(root["run"]["mode"].text(), "block");
  EXPECT_THAT(root["grid"]["size"].numbers(), ElementsAre(25, 9));
  EXPECT_EQ(root["reaction"].items()[1]["rate"].number(), 2.5);
  EXPECT_THAT(root["new"]["table"]["list"].numbers(), ElementsAre(1, 2));
  EXPECT_FALSE(root["run"]["odd key"]["on"].boolean());
  EXPECT_THAT(input_error([&] { root["run"]["mode"].boolean(); }),
              HasSubstr("--set run.mode=block: run.mode"));
}

TEST(Overrides, SayWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {{"run.mode", "KEY=VALUE"},
                                                       {"run.mode=", "missing"},
                                                       {"grid.size=[1,", "brackets"},
                                                       {"reaction.rate=1", "pick an item"},
                                                       {"reaction[2].rate=1", "has 2 items"},
                                                       {"run.mode.x=1", "no keys"},
                                                       {"run..mode=1", "write the key"},
                                                       {"parameters.sid=1", "did you mean \"side\"?"}};
  for (const auto& [assignment, advice] : cases) {
    EXPECT_THAT(input_error([&assignment] { case_from_text(kCase, {assignment}); }), HasSubstr(advice));
  }
  EXPECT_EQ(case_from_text(kCase, {"parameters.k=3", "run.time=2*k"})["run"]["time"].number(), 6);
}

}  // namespace
}  // namespace isobit::test
