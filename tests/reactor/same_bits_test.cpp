#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "isobit/reactor/case.hpp"
#include "support/gpu.hpp"
#include "support/solving.hpp"

namespace isobit::reactor {
namespace {

// Downscatter, upscatter among the slower groups and a spread spectrum, for any number of groups.
Value material(int groups, double absorption, double nu_fission) {
  Value table;
  std::vector<double> chi(groups);
  chi[0] = 0.75;
  chi[groups / 3] += 0.25;
  for (const char* key : {"diffusion", "absorption", "nu_fission", "scatter"}) table[key] = Value::array();
  for (int g = 0; g < groups; ++g) {
    std::vector<double> row(groups);
    if (g + 1 < groups) row[g + 1] = 0.03;
    if (g >= 2) row[g - 1] = 0.004;
    table["diffusion"].push_back(1.6 / (1 + g));
    table["absorption"].push_back(absorption * (1 + g));
    table["nu_fission"].push_back(nu_fission * (1 + 2 * g));
    table["scatter"].push_back(row);
  }
  table["chi"] = chi;
  return table;
}

struct Sample {
  const char* name;
  int groups;
  bool has_nodal;
  std::vector<std::string> settings;
};

constexpr const char* kFamilies = "kinetics={beta=[0.002,0.004], decay=[0.05,0.4]}";

// Cell counts are odd or prime, and the larger meshes are above the size at which threads start.
const std::vector<Sample>& samples() {
  static const std::vector<Sample> list{
      {"slab", 3, true, {"geometry={kind='slab', x=[31,17], map='F W', mesh=2.9}"}},
      {"cylinder", 2, false, {"geometry={kind='cylinder', r=[41,13], map='F W', mesh=0.7}"}},
      {"sphere", 1, false, {"geometry={kind='sphere', r=[5,41,13], map='. F W', mesh=0.9}"}},
      {"xy", 2, true, {R"(geometry={kind='xy', x=[43,19], y=[37,23], map="W .\nF W", mesh=[0.37,0.6]})"}},
      {"rz", 4, false, {R"(geometry={kind='rz', r=[43,19], z=[37,23], map="W W\nF W", mesh=1.3})"}},
      {"xyz",
       2,
       true,
       {R"(geometry={kind='xyz', x=[43,19], y=[37,23], z=[61], map="W .\nF W", mesh=[1.7,2.1,2.7]})"}},
      {"periodic",
       4,
       true,
       {R"(geometry={kind='xyz', x=[20,15], y=[21,14], z=[35], map="W F\nF W", mesh=5.1})",
        "boundary={x_min='periodic', x_max='periodic', z_min='periodic', z_max='periodic'}"}},
      {"periodic stack",
       2,
       true,
       {R"(geometry={kind='xy', x=[20,15], y=[21,3,14], map="W F\nW W\nF W", mesh=[0.9,1.1]})",
        "boundary={y_min='periodic', y_max='periodic'}"}},
      {"few cells", 2, true, {R"(geometry={kind='xy', x=[30], y=[21,14], map="W\nF", mesh=[15,7]})"}},
      {"flat",
       2,
       true,
       {R"(geometry={kind='xyz', x=[43,19], y=[57], z=[1], map='F W', mesh=[1.9,1.9,0.2]})",
        "boundary={z_min='reflective', z_max=0.002}"}},
      {"rotational",
       5,
       true,
       {R"(geometry={kind='xy', x=[20,23], y=[20,23], map="W W\nF F", mesh=2.3})",
        "boundary={x_min='rotational', y_min='rotational'}"}},
      {"seven groups", 7, false, {R"(geometry={kind='xy', x=[23,9], y=[17,8], map="W W\nF W", mesh=1.9})"}},
      {"eight groups", 8, false, {R"(geometry={kind='rz', r=[23,9], z=[17,8], map="W W\nF W", mesh=1.9})"}},
      {"nine groups", 9, true, {R"(geometry={kind='xy', x=[23,9], y=[17,8], map="W W\nF W", mesh=3.1})"}},
      {"more groups than a warp",
       35,
       true,
       {R"(geometry={kind='xy', x=[13,9], y=[17,8], map="W W\nF W", mesh=3.1})"}},
      {"islands",
       2,
       true,
       {R"(geometry={kind='xy', x=[23,3,23], y=[17,2,8], map="W . F\n. . .\nF . F", mesh=1.1})"}},
      {"hexagonal", 2, true, {R"(geometry={kind='hexagonal', pitch=21, map="W W .\nW F W\n. F W", cuts=5})"}},
      {"hexagonal-z",
       3,
       true,
       {R"(geometry={kind='hexagonal-z', pitch=21, z=[67], map="W . .\nF W .\nF F W", cuts=3, mesh=4.1})",
        "boundary={x_min='rotational', y_min='rotational'}"}},
      {"hexagonal lattice",
       4,
       true,
       {R"(geometry={kind='hexagonal', pitch=17, map="W F F\nF F F", cuts=2})",
        "boundary={x_min='periodic', x_max='periodic', y_min='periodic', y_max='periodic'}"}},
      {"source",
       2,
       true,
       {R"(geometry={kind='xy', x=[13,19], y=[17,23], map="W W\nF W", mesh=1.9})", "material.W.source=[3,1]",
        "run.adjoint=true"}},
      {"eddies",
       6,
       true,
       {R"(geometry={kind='xy', x=[43,19], y=[37,23], map="W .\nF W", mesh=[1.1,1.3]})", kFamilies,
        "flow.velocity.stream_function='90*sin(2*pi*x/43)*sin(pi*y/37)'"}},
      {"loop",
       2,
       false,
       {R"(geometry={kind='rz', r=[23,20,9], z=[37,23], map="W W W\nF F W", mesh=1.3})", kFamilies,
        "flow={channels={F=9}, fluid={F=0.3, W=1}, loop_time=4}"}},
      {"mended flow",
       2,
       true,
       {R"(geometry={kind='xyz', x=[23,19], y=[17,23], z=[41], map="W .\nF F", mesh=[2.3,2.1,2.7]})",
        kFamilies,
        "flow={velocity={u='3+z/9', v='sin(x/7)', w='x/5-4'}, open=['x_min','x_max'], loop_time=3}",
        "flow.max_correction=1", "material.W.source=[3,1]"}},
      {"few channels",
       2,
       true,
       {R"(geometry={kind='xy', x=[30], y=[21,14], map="F\nF", mesh=[15,7]})", kFamilies,
        "flow.velocity={u=0, v=-3}", "flow.loop_time=2"}},
  };
  return list;
}

Setting case_of(const Sample& sample, const std::string& method, const std::string& iteration,
                const std::vector<std::string>& last = {}) {
  std::vector<std::string> settings = sample.settings;
  settings.insert(settings.end(),
                  {"run.method=" + method, "run.iteration=" + iteration, "run.tolerance=1e-4"});
  settings.insert(settings.end(), last.begin(), last.end());
  Value tree = test::case_from_text("solver = 'reactor'", settings).value();
  tree["material"]["F"].merge(material(sample.groups, 0.01, 0.009));
  tree["material"]["W"].merge(material(sample.groups, 0.003, 0));
  return Setting::root(tree);
}

using Expectation = void (*)(test::CaseReader, const Setting&);

void for_every_method_and_geometry(const std::string& iteration, Expectation expect) {
  for (const Sample& sample : samples()) {
    for (const std::string method : {"finite-difference", "nodal"}) {
      if (method == "nodal" && !sample.has_nodal) continue;
      SCOPED_TRACE(testing::Message() << sample.name << ", " << method << ", " << iteration);
      expect(read_case, case_of(sample, method, iteration));
    }
  }
}

void for_every_task(Expectation expect) {
  for (const std::string name :
       {"iaea_3d", "design", "hexagonal", "source", "critical_sphere", "graphite_loop"}) {
    SCOPED_TRACE(name);
    expect(read_case, test::case_from_file("examples/reactor/" + name + ".toml"));
  }
}

void for_everything(Expectation expect) {
  for_every_method_and_geometry("multigrid", expect);
  for_every_method_and_geometry("sor", expect);
  for_every_task(expect);
}

// A mesh of one layer cannot be split.
template <bool kOnGpu>
void expect_same_bits_on_slabs(test::CaseReader reader, const Setting& root) {
  if (reader(root)->plan().most_ranks == 1) return;
  test::expect_same_bits_on_ranks(reader, root, kOnGpu ? Device::gpu() : Device::cpu());
}

// Every kernel in few launches, which a sanitizer can afford. Ranks outnumber the layers of some levels.
void expect_same_bits_on_tiny_meshes(const Device& device) {
  for (const Sample& sample : samples()) {
    SCOPED_TRACE(sample.name);
    const std::string name = sample.name;
    const Setting root = case_of(sample, sample.has_nodal ? "nodal" : "finite-difference",
                                 name == "few cells" ? "sor" : "multigrid",
                                 {"geometry.mesh=7.5", "run.tolerance=0.01", "run.estimate_error=false"});
    EXPECT_EQ(test::solve(read_case, root, device).fingerprint, test::solve(read_case, root).fingerprint);
    if (name == "periodic" || name == "few channels")
      test::expect_same_bits_on_ranks(read_case, root, device);
  }
}

// Flows that run along over 128 cells of each axis in turn take the cascade's shortcuts.
void for_long_flows(Expectation expect) {
  for (const auto& [mesh, velocity] :
       {std::pair<std::string, std::string>{"[0.3,7,8]", "u=30, v=-0.4, w=0.5"},
        {"[9,0.27,8]", "u=0.3, v=-40, w=0.5"},
        {"[9,7,0.29]", "u=0.3, v=-0.4, w=50"}}) {
    SCOPED_TRACE(mesh);
    const Sample sample{
        "long flow",
        2,
        false,
        {"geometry={kind='xyz', x=[42], y=[40], z=[41], map='F'}", "geometry.mesh=" + mesh, kFamilies,
         "flow={velocity={" + velocity +
             "}, open=['x_min','x_max','y_min','y_max','z_min','z_max'], "
             "loop_time=1}",
         "run.estimate_error=false"}};
    expect(read_case, case_of(sample, "finite-difference", "multigrid"));
  }
}

TEST(ReactorBits, AreTheSameInLongFlowsOnAnyRanks) { for_long_flows(expect_same_bits_on_slabs<false>); }

TEST(ReactorBits, AreTheSameOnTinyMeshes) { expect_same_bits_on_tiny_meshes(Device::cpu(2)); }

TEST(ReactorBits, AreTheSameOnAnyThreads) { for_everything(test::expect_same_bits_on_threads); }

TEST(ReactorBits, AreTheSameOnAnyRanks) { for_everything(expect_same_bits_on_slabs<false>); }

using ReactorOnGpu = test::GpuTest;

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuOnTinyMeshes) { expect_same_bits_on_tiny_meshes(Device::gpu()); }

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuByMultigrid) {
  for_every_method_and_geometry("multigrid", test::expect_same_bits_on_gpu);
}

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuBySor) {
  for_every_method_and_geometry("sor", test::expect_same_bits_on_gpu);
}

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuInEveryTask) { for_every_task(test::expect_same_bits_on_gpu); }

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuInLongFlows) { for_long_flows(test::expect_same_bits_on_gpu); }

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuOnRanksThatShareIt) {
  for (const Sample& sample : samples()) {
    const std::string name = sample.name;
    if (name != "periodic" && name != "flat" && name != "loop" && name != "few channels") continue;
    SCOPED_TRACE(name);
    expect_same_bits_on_slabs<true>(read_case,
                                    case_of(sample, sample.has_nodal ? "nodal" : "finite-difference",
                                            name == "flat" ? "sor" : "multigrid"));
  }
}

TEST_F(ReactorOnGpu, GivesTheBitsOfTheCpuOnLargeMeshes) {
  test::expect_same_bits_on_gpu(read_case,
                                test::case_from_file("examples/reactor/iaea_3d.toml",
                                                     {"geometry.mesh=2.3", "run.method=finite-difference"}));
  test::expect_same_bits_on_gpu(
      read_case, test::case_from_file("examples/reactor/hexagonal.toml", {"geometry.cuts=37"}));
  test::expect_same_bits_on_gpu(read_case, test::case_from_file("examples/reactor/cnrs_flow.toml"));
}

}  // namespace
}  // namespace isobit::reactor
