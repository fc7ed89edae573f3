#include "isobit/diagnose/explain/build_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "isobit/compute/errors.hpp"

namespace isobit::diagnose {
namespace {

constexpr const char* kDefaultCount = "64";

enum class Compiler : std::uint8_t { kHost, kOldClang, kNvcc };

struct Placeholder {
  std::string name, value;  // as in {threads=256}
  Compiler compiler;
};

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

// Judged by the simple command that the placeholder stands in.
Compiler compiler_at(const std::string& text, std::size_t at) {
  const std::size_t first = text.find_last_of(";&|\n", at) + 1;
  const std::string command = text.substr(first, text.find_first_of(";&|\n", at) - first);
  const std::string before = text.substr(first, at - first);
  const std::string variable = before.substr(before.find_last_of(' ') + 1);
  if (contains(variable, "CXX") && !contains(variable, "CUDA")) return Compiler::kHost;
  if (contains(before, "nvcc") || contains(before, "NVCC") || contains(variable, "CUDA"))
    return Compiler::kNvcc;
  // Before version 16, clang takes C++14 unless told otherwise.
  return contains(before, "clang++") && !contains(command, "-std=") ? Compiler::kOldClang : Compiler::kHost;
}

// Other braces, and ${...}, belong to the shell.
std::string fill(const std::string& text, const std::function<std::string(const Placeholder&)>& value_of) {
  std::string filled;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end =
        text[at] == '{' && !filled.ends_with('$') ? text.find('}', at) : std::string::npos;
    const std::string inside = end == std::string::npos ? "" : text.substr(at + 1, end - at - 1);
    const std::string name = inside.substr(0, inside.find('='));
    if (inside == "flags" || inside == "nvcc_flags") {
      filled += value_of({"flags", "", inside == "flags" ? compiler_at(text, at) : Compiler::kNvcc});
    } else if (inside == "out" || name == "blocks" || name == "threads") {
      filled +=
          value_of({name, name == inside ? kDefaultCount : inside.substr(name.size() + 1), Compiler::kHost});
    } else {
      filled += text[at];
      continue;
    }
    at = end;
  }
  return filled;
}

std::vector<Placeholder> placeholders(const std::string& text) {
  std::vector<Placeholder> found;
  fill(text, [&](const Placeholder& placeholder) { return found.emplace_back(placeholder).name; });
  return found;
}

std::string flags_for(Compiler compiler, const Filling& filling) {
  std::vector<std::string> flags;
  // Contraction comes last, since clang's -fno-fast-math turns it back on.
  for (const int index : {kOurFunctions, kNoFlushing, kNoFastMath, kNoX87, kNoContraction}) {
    if (filling.changes[index])
      flags.emplace_back(compiler == Compiler::kNvcc ? change(index).nvcc_flags : change(index).host_flags);
  }
  if (compiler == Compiler::kOldClang && filling.changes[kOurFunctions]) flags.emplace_back("-std=gnu++17");
  if (!filling.include.empty()) flags.push_back("-include " + filling.include);
  if (!filling.host_flag.empty())
    flags.push_back((compiler == Compiler::kNvcc ? "-Xcompiler=" : "") + filling.host_flag);
  std::erase(flags, "");
  std::string joined = fmt::format("{}", fmt::join(flags, " "));
  replace_all(joined, "{headers}", filling.headers);
  return joined;
}

std::string with_replacements(std::string text, const Changes& changes, std::vector<std::string>& edits) {
  for (int index = 0; index < kChangeCount; ++index) {
    for (const auto& [from, to] : change(index).replacements) {
      if (!changes[index] || !contains(text, from)) continue;
      replace_all(text, from, to);
      edits.push_back(*to == '\0' ? fmt::format("remove {}", from)
                                  : fmt::format("replace {} by {}", from, to));
    }
  }
  return text;
}

}  // namespace

BuildCommand::BuildCommand(std::string text, const std::string& option) : text_(std::move(text)) {
  const std::vector<Placeholder> found = placeholders(text_);
  for (const char* name : {"flags", "out"}) {
    if (std::ranges::count(found, name, &Placeholder::name) > 0) continue;
    throw InputError(
        fmt::format("{0} needs a command with {{{1}}} in it, such as {0} 'g++ -O2 {{flags}} model.cpp -o "
                    "model && ./model > {{out}}'",
                    option, name));
  }
  for (const auto& [name, value, compiler] : found) {
    if (name == "flags" || (!value.empty() && value.find_first_not_of("0123456789") == std::string::npos))
      continue;
    throw InputError(
        fmt::format("{}: {{{}={}}} needs a whole number, as in {{{}=256}}", option, name, value, name));
  }
}

bool BuildCommand::uses_nvcc() const {
  return std::ranges::count(placeholders(text_), Compiler::kNvcc, &Placeholder::compiler) > 0;
}

std::string BuildCommand::script(const Filling& filling) const {
  const bool one_thread = filling.changes[kOneThread];
  std::vector<std::string> edits;
  const std::string command =
      fill(with_replacements(text_, filling.changes, edits), [&](const Placeholder& placeholder) {
        if (placeholder.name == "flags") return flags_for(placeholder.compiler, filling);
        if (placeholder.name == "out") return filling.out;
        return one_thread ? "1" : placeholder.value;
      });
  // The limit also overrules a count that the command or the program sets.
  return (one_thread
              ? "export OMP_NUM_THREADS=1 OMP_THREAD_LIMIT=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1\n"
              : "") +
         command;
}

std::string BuildCommand::flags(const Changes& changes, const std::string& headers) const {
  std::vector<std::string> each;
  for (const Placeholder& placeholder : placeholders(text_)) {
    const std::string flags = flags_for(placeholder.compiler, {changes, headers});
    if (placeholder.name == "flags" && std::ranges::count(each, flags) == 0) each.push_back(flags);
  }
  return fmt::format("{}", fmt::join(each, "   and for the other compiler   "));
}

std::vector<std::string> BuildCommand::edits(const Changes& changes) const {
  std::vector<std::string> edits;
  with_replacements(text_, changes, edits);
  return edits;
}

}  // namespace isobit::diagnose
