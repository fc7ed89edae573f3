#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "isobit/examples/examples.hpp"

namespace isobit::app {
namespace {

struct ExampleArguments {
  std::string name;
  std::string folder;
};

void list_examples() {
  std::string topic;
  for (const Example& example : examples()) {
    if (example.topic != topic) fmt::print("{}{}\n", topic.empty() ? "" : "\n", example.topic);
    topic = example.topic;
    fmt::print("  {:<20} {}\n", example.name, example.description);
  }
}

int example(const ExampleArguments& given) {
  if (given.name.empty()) {
    list_examples();
  } else {
    fmt::print("{}\n", write_example(find_example(given.name), given.folder).string());
  }
  return 0;
}

}  // namespace

std::vector<Command> example_commands() {
  const auto given = std::make_shared<ExampleArguments>();
  return {{"example",
           "Write an example to start from, or list them all",
           {{"[NAME]", &given->name, "The example; without a name, all are listed"},
            {"-o,--output", &given->folder, "The folder to write into; the current one by default", "DIR"}},
           [given] { return example(*given); }}};
}

}  // namespace isobit::app
