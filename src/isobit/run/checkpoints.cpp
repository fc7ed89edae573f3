#include "isobit/run/checkpoints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "isobit/io/json.hpp"
#include "isobit/io/leaves.hpp"
#include "isobit/io/overrides.hpp"

namespace isobit {
namespace {

using Texts = std::map<std::string, std::string>;

Texts texts_of(const Value& tree) {
  Texts texts;
  for_each_leaf(tree, [&](const std::string& key, const Value& leaf) {
    if (leaf.kind() != Value::Kind::kNothing) texts[key] = leaf_text(leaf);
  });
  return texts;
}

std::optional<std::string> text_at(const Texts& texts, const std::string& key) {
  const auto found = texts.find(key);
  return found == texts.end() ? std::nullopt : std::optional(found->second);
}

std::string change_text(const std::optional<std::string>& then, const std::optional<std::string>& now) {
  constexpr std::size_t kLongest = 60;
  if (then.value_or("").size() > kLongest || now.value_or("").size() > kLongest) return "has changed";
  return fmt::format("was {} and is {} now", then.value_or("not set"), now.value_or("not set"));
}

// As Value::merge, but an entry without a value removes its key.
void overlay(Value& tree, const Value& settings) {
  for (std::size_t index = 0; index < settings.keys().size(); ++index) {
    const std::string& key = settings.keys()[index];
    const Value& setting = settings.items()[index];
    if (setting.kind() == Value::Kind::kTable) {
      overlay(tree[key], setting);
    } else if (setting.kind() == Value::Kind::kNothing) {
      tree.erase(key);
    } else {
      tree[key] = setting;
    }
  }
}

template <class T>
void keep_map(Archive archive, std::map<std::string, T>& map) {
  std::vector<std::string> keys;
  std::vector<T> values;
  for (const auto& [key, value] : map) {
    keys.push_back(key);
    values.push_back(value);
  }
  archive.keep("keys", keys);
  archive.keep("values", values);
  for (std::size_t index = 0; index < keys.size(); ++index) map[keys[index]] = values.at(index);
}

}  // namespace

CheckpointPolicy read_checkpoint_policy(const Setting& root) {
  const Setting table = root.section("checkpoint");
  table.allow_only({"interval", "wall_time", "at_end"});
  CheckpointPolicy policy;
  policy.interval = table.get("interval", policy.interval).non_negative();
  if (const auto wall_time = table.find("wall_time")) policy.wall_time = wall_time->non_negative();
  policy.at_end = table.get("at_end", policy.at_end).boolean();
  return policy;
}

CaseRecord::CaseRecord(const Setting& root, const Plan& plan)
    : settings_(texts_of(root.value())), defaults_(plan.defaults), end_keys_(plan.end_keys) {}

void CaseRecord::keep(const Archive& checkpoint) {
  Archive archive = checkpoint.within("case");
  const auto keep_tree = [&](const std::string& name, Value& tree) {
    std::string text = to_json(tree);
    archive.keep(name, text);
    if (archive.restoring()) tree = parse_json(text, "the checkpoint");
  };
  archive.keep("isobit_version", version_);
  keep_map(archive.within("settings"), settings_);
  keep_tree("defaults", defaults_);
  keep_tree("settled", settled_);
  archive.keep("is_bound", is_bound_);
  archive.keep("end_keys", end_keys_);
  keep_map(archive.within("inputs"), inputs_);
}

bool CaseRecord::is_free(const std::string& key) const {
  return key.starts_with("checkpoint.") || std::ranges::any_of(end_keys_, [&](const std::string& end) {
           return key == end || key.starts_with(end + ".");
         });
}

// The settled settings bind a run whose end has moved, unless the user has changed one that they replace.
bool CaseRecord::binds(const Texts& given) const {
  const auto has_changed = [&](const std::string& key) {
    return text_at(given, key) != text_at(settings_, key);
  };
  bool is_overruled = false;
  for_each_leaf(settled_, [&](const std::string& key, const Value& leaf) {
    is_overruled = is_overruled || (leaf.kind() == Value::Kind::kNothing && has_changed(key));
  });
  return !is_overruled && (is_bound_ || std::ranges::any_of(end_keys_, has_changed));
}

void CaseRecord::note_settled(Value settled, const std::optional<CaseRecord>& earlier) {
  settled_ = std::move(settled);
  is_bound_ = earlier && earlier->binds(settings_);
}

Setting CaseRecord::resumed(const Setting& root) const {
  const Texts given = texts_of(root.value());
  const Texts decided = texts_of(defaults_);
  const auto require_same = [&](const std::string& key) {
    const auto then = text_at(settings_, key);
    const auto now = text_at(given, key);
    const auto resolved = text_at(decided, key);
    if (is_free(key) || then == now || (resolved && now.value_or(*resolved) == *resolved)) return;
    const std::string ends =
        end_keys_.empty() ? "" : fmt::format(" (only {} may change)", fmt::join(end_keys_, ", "));
    root.fail(
        fmt::format("the case is not the checkpoint's: {} {}{}; repeat the first run's case and --set "
                    "options, or start afresh in another folder",
                    key, change_text(then ? then : resolved, now), ends));
  };
  require_same("solver");
  for (const Texts* texts : {&given, &settings_}) {
    for (const auto& [key, text] : *texts) require_same(key);
  }
  Value tree = root.value();
  for_each_leaf(defaults_, [&](const std::string& key, const Value& leaf) {
    if (decided.contains(key) && !given.contains(key) && !is_free(key))
      place_of(tree, key, root.location()) = leaf;
  });
  if (binds(given)) overlay(tree, settled_);
  return root.with_tree(std::move(tree));
}

void CaseRecord::note_inputs(const Setting& root, const Device& host) {
  for (const auto& [name, path] : root.files_named()) {
    if (std::filesystem::is_regular_file(path)) inputs_[name] = stamp_of(path, host);
  }
}

void CaseRecord::require_inputs_of(const CaseRecord& earlier, const Setting& root) const {
  for (const auto& [name, stamp] : inputs_) {
    if (earlier.inputs_.contains(name) && earlier.inputs_.at(name) != stamp) {
      throw InputError(
          {root.files_named().at(name).string()},
          "has changed since the checkpoint; put back the file that the run began with, or start "
          "afresh in another folder");
    }
  }
}

}  // namespace isobit
