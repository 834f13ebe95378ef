#include "curvecast/client/cli/folder/settings.h"

#include <algorithm>
#include <set>

#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/json/json_tokens.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

std::string SettingName(std::string_view key) {
  std::string name(key);
  std::ranges::replace(name, '-', '_');
  return name;
}

// What `value` would be on the command line, once it is checked as the flag is.
Result<std::optional<std::string>> FlagText(const Flag& flag, const JsonToken* value) {
  if (value->IsWord("null")) return std::nullopt;
  if (flag.type == Flag::kSwitch) {
    if (value->IsWord("false")) return std::nullopt;
    if (value->IsWord("true")) return std::string();
    return InvalidArgument("{}: must be true or false", flag.name);
  }
  std::vector<std::string> parts;
  const bool is_list = flag.type == Flag::kTexts && value->Is('[');
  for (const JsonToken* item : is_list ? JsonItems(value) : std::vector{value}) {
    if (item->kind == JsonToken::Kind::kMark) {
      return InvalidArgument("{}: must be a number or text", flag.name);
    }
    parts.emplace_back(item->text);
  }
  std::string text = Join(parts, ",");
  Arguments alone;
  const auto checked = alone.Add(flag, text).and_then([&] { return ImportOptionsOf(alone); });
  if (checked) return text;
  const std::string& message = checked.error().message;
  return InvalidArgument("{}", message.substr(message.find_first_not_of('-')));
}

}  // namespace

Result<FolderSettings> FolderSettings::Read(const Path& root) {
  const Path path = root / kSettingsFile;
  FolderSettings settings;
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) return settings;
  auto text = ReadBytes(path).and_then(DecodeText);
  if (!text) return Forward(text, path.string());
  settings.text_ = std::move(*text);

  const JsonTokens tokens(settings.text_);
  if (const JsonToken& last = tokens.last(); last.kind == JsonToken::Kind::kBroken) {
    return InvalidArgument("{}: line {}: {}", path.string(), last.line, last.text);
  }
  Result<> read = settings.ReadRule(tokens.first(), /*is_top=*/true);
  if (const JsonToken* const files = FindJsonMember(tokens.first(), "files")) {
    for (const JsonToken* rule : JsonItems(files)) {
      if (read) read = settings.ReadRule(rule, /*is_top=*/false);
    }
  }
  if (!read) return Forward(read, path.string());
  return settings;
}

Result<> FolderSettings::ReadRule(const JsonToken* object, bool is_top) {
  if (!object->Is('{'))
    return InvalidArgument("line {}: expected an object in {{ }}", object->line);
  rules_.emplace_back();
  std::set<std::string> seen;
  for (const auto& [key, value] : JsonMembersOf(object)) {
    const Result<> read = seen.insert(SettingName(key)).second
                              ? ReadMember(key, value, is_top)
                              : InvalidArgument("{} is given twice", Quoted(key));
    if (!read) return Forward(read, fmt::format("line {}", value->line));
  }
  if (is_top || !rules_.back().pattern.empty()) return {};
  return InvalidArgument(R"(line {}: say which files with "match", such as "*.csv")", object->line);
}

Result<> FolderSettings::ReadMember(std::string_view key, const JsonToken* value, bool is_top) {
  if (is_top && key == "files") {
    return value->Is('[') ? Result<>() : InvalidArgument("files: must be a list in [ ]");
  }
  if (key == (is_top ? "prefix" : "match")) {
    if (value->kind != JsonToken::Kind::kString) return InvalidArgument("{}: must be text", key);
    (is_top ? prefix_ : rules_.back().pattern) = FolderOf(value->text);
    return is_top ? CheckPrefix(prefix_) : Result<>();
  }
  std::vector<std::string> choices = {is_top ? "prefix, files" : "match"};
  for (const Flag& flag : WithImportFlags({})) {
    if (choices.emplace_back(SettingName(flag.name)) != SettingName(key)) continue;
    return FlagText(flag, value).map([&](const std::optional<std::string>& text) {
      rules_.back().settings.push_back({flag, text});
    });
  }
  return InvalidArgument("unknown setting {}; the choices are {}", Quoted(key),
                         Join(choices, ", "));
}

Result<ImportOptions> FolderSettings::OptionsFor(const Path& file, Arguments flags) const {
  std::set<std::string_view> decided;
  // NOLINTNEXTLINE(modernize-loop-convert): clang-tidy 14 cannot compile std::views::reverse.
  for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule) {
    if (!rule->pattern.empty() && !MatchesPattern(rule->pattern, file)) continue;
    for (const auto& [flag, value] : rule->settings) {
      if (!decided.insert(flag.name).second || flags.Has(flag) || !value) continue;
      if (auto added = flags.Add(flag, *value); !added) return Forward(added);
    }
  }
  return ImportOptionsOf(flags);
}

std::vector<std::string> FolderSettings::Notes(const Arguments& flags, const Listing& files) const {
  std::vector<std::string> notes;
  for (const Flag& flag : WithImportFlags({})) {
    if (!flags.Has(flag)) continue;
    notes.push_back(
        fmt::format("--{} outranks this file, so others may get other assets", flag.name));
  }
  for (const Rule& rule : rules_) {
    const auto matches = [&](const auto& file) { return MatchesPattern(rule.pattern, file.first); };
    if (rule.pattern.empty() || std::ranges::any_of(files, matches)) continue;
    notes.push_back(fmt::format("no file matches {}", Quoted(rule.pattern)));
  }
  return notes;
}

}  // namespace curvecast::cli
