// The command that compares revisions, folders and packs.
#include <algorithm>
#include <charconv>
#include <filesystem>

#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/line_diff.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/release/comparison.h"
#include "curvecast/client/cli/release/content.h"
#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kDiffFrom{"from", Flag::kPath, "R|PATH",
                         "The old revision, folder or pack. Default: the revision before the last "
                         "change, or beside a folder or a pack, the newest."};
constexpr Flag kDiffTo{"to", Flag::kPath, "R|PATH",
                       "The new revision, folder or pack. Default: the newest revision."};
constexpr Flag kNamesOnly{"names", Flag::kSwitch, "", "Only say which assets differ."};
constexpr Flag kExitCode{"exit-code", Flag::kSwitch, "", "Exit with 3 if anything differs."};

// One side as the user gave it. With neither member, it was left out.
struct Operand {
  std::optional<uint64_t> revision;
  std::optional<std::string> path;
};

struct Operands {
  Operand from;
  Operand to;
  std::optional<std::string> prefix;
};

Operand OperandOf(const Arguments& arguments, const Flag& flag) {
  if (!arguments.Has(flag)) return {};
  const std::string text = arguments.Text(flag);
  uint64_t revision = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), revision);
  if (error == std::errc() && end == text.data() + text.size()) return {.revision = revision};
  return {.path = text};
}

Result<Operands> OperandsOf(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.words();
  Operands operands{OperandOf(arguments, kDiffFrom), OperandOf(arguments, kDiffTo)};
  const bool has_flags = arguments.Has(kDiffFrom) || arguments.Has(kDiffTo);
  if (words.size() == 2) {
    if (has_flags) return InvalidArgument("give two paths, or --from and --to, but not both");
    return Operands{{.path = words[0]}, {.path = words[1]}};
  }
  if (words.empty()) return operands;
  std::error_code ignored;
  const auto status =
      has_flags ? std::filesystem::file_status() : std::filesystem::status(words[0], ignored);
  const Result<> is_prefix = CheckPrefix(words[0]);
  const bool is_spelt_as_path =
      !has_flags && (words[0].starts_with("./") || words[0].starts_with("../"));
  if (is_regular_file(status) || (!is_prefix && (is_directory(status) || is_spelt_as_path))) {
    return Operands{.to = {.path = words[0]}};
  }
  if (!is_prefix) return Forward(is_prefix);
  if (is_directory(status)) {
    // A check in CI must not pass for having compared something else.
    if (arguments.Has(kExitCode)) {
      return InvalidArgument(
          "{0} is both a prefix and a folder here; write ./{0} for the folder, or "
          "add --from for the prefix",
          words[0]);
    }
    PrintAside(fmt::format("note: taking {0} for a prefix. For the folder, write ./{0}", words[0]));
  }
  operands.prefix = words[0];
  return operands;
}

// What differs, and how to show it.
struct Differences {
  std::vector<v1::Change> changes;
  std::string from_label;
  std::string to_label;
  // As in "between revisions 1 and 2".
  std::string between;
  // The start of the JSON.
  JsonMembers members;
  // The JSON of an asset on the old side or the new.
  std::function<Result<std::string>(const std::string& name, bool is_new)> spec_json;
};

// The revision before the last that changed something under `prefix`, up to `to`. Without `to`, it
// passes over those that would show nothing, such as a clock's or an overlay's.
Result<uint64_t> BeforeLastChange(const Source& source, const std::string& prefix,
                                  std::optional<uint64_t> to) {
  uint64_t before = to ? *to + 1 : UINT64_MAX;
  const auto counts = [&](const v1::Change& c) { return to || c.kind() != v1::Change::STATE; };
  while (true) {
    const auto page = source.Revisions(prefix, before, 20);
    if (!page) return Forward(page);
    for (const v1::Commit& commit : page->commits()) {
      if (commit.more_changes() == 0 && std::ranges::none_of(commit.changes(), counts)) continue;
      v1::DiffRequest step;
      step.set_prefix(prefix);
      step.set_from_revision(std::max<uint64_t>(commit.revision(), 1) - 1);
      step.set_to_revision(commit.revision());
      // The caller's own Diff reports any failure.
      const auto found = source.Diff(step);
      if (to || !found || !found->changes().empty()) return step.from_revision();
    }
    if (!page->has_next_before_revision()) return page->oldest_revision();
    before = page->next_before_revision();
  }
}

// A mistyped prefix, or the name of a pack that is missing, must not pass a check.
Result<> CheckPrefixIsUsed(const Arguments& arguments, const Source& source,
                           const std::string& prefix, uint64_t revision) {
  v1::Moment moment;
  moment.set_revision(revision);
  const auto listed = source.List(prefix, moment);
  if (!listed) return Forward(listed);
  if (!listed->assets().empty()) return {};
  const std::string text =
      fmt::format("{} is no file here, and no shared asset is under it", Quoted(prefix));
  if (arguments.Has(kExitCode)) return Fail(ErrorCode::kNotFound, "{}", text);
  PrintAside("note: " + text);
  return {};
}

Result<Differences> CompareRevisions(const Arguments& arguments, const Operands& operands) {
  for (const Flag& flag : WithImportFlags({kContentPrefix})) {
    if (arguments.Has(flag))
      return InvalidArgument("--{}: applies only to a folder or a pack", flag.name);
  }
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  v1::DiffRequest request;
  request.set_prefix(operands.prefix.value_or(""));
  if (operands.to.revision) request.set_to_revision(*operands.to.revision);
  const Result<uint64_t> from =
      operands.from.revision ? *operands.from.revision
                             : BeforeLastChange(*source, request.prefix(), operands.to.revision);
  if (!from) return Forward(from);
  request.set_from_revision(*from);
  const auto found = source->Diff(request);
  if (!found) return Forward(found);
  const uint64_t to = found->stamp().revision();
  if (found->changes().empty() && !request.prefix().empty()) {
    if (auto ok = CheckPrefixIsUsed(arguments, *source, request.prefix(), to); !ok)
      return Forward(ok);
  }
  return Differences{
      .changes = {found->changes().begin(), found->changes().end()},
      .from_label = fmt::format("revision {}", *from),
      .to_label = fmt::format("revision {}", to),
      .between = fmt::format("between revisions {} and {}", *from, to),
      .members = {{"revision", std::to_string(to)}, {"from_revision", std::to_string(*from)}},
      .spec_json = [source = *source, from = *from, to](const std::string& name, bool is_new) {
        v1::GetRequest get;
        get.add_names(name);
        get.mutable_moment()->set_revision(is_new ? to : from);
        return source.Get(get).map(
            [](const v1::GetResponse& got) { return WriteMessageJson(got.assets(0).spec()); });
      }};
}

Result<AssetSet> CatalogSide(const Arguments& arguments, const Operand& operand,
                             const std::string& prefix) {
  v1::Moment moment;
  if (operand.revision) moment.set_revision(*operand.revision);
  return PackOrServer(arguments).and_then(
      [&](const Source& source) { return AssetsUnder(source, prefix, moment); });
}

// At least one side is a folder or a pack.
Result<Differences> CompareContent(const Arguments& arguments, const Operands& operands) {
  const std::array sides = {&operands.from, &operands.to};
  std::array<Content, 2> contents;
  for (size_t i = 0; i < 2; ++i) {
    if (!sides[i]->path) continue;
    auto content = ReadContent(*sides[i]->path, arguments);
    if (!content) return Forward(content);
    contents[i] = std::move(*content);
  }
  const bool has_catalog = !operands.from.path || !operands.to.path;
  const std::string prefix =
      operands.prefix.value_or(has_catalog ? contents[operands.from.path ? 0 : 1].prefix : "");

  Differences found;
  std::array<AssetSet, 2> sets;
  std::array<std::string, 2> labels;
  for (size_t i = 0; i < 2; ++i) {
    const std::optional<std::string>& path = sides[i]->path;
    auto set =
        path ? AssetsUnder(contents[i].files, prefix) : CatalogSide(arguments, *sides[i], prefix);
    if (!set) return Forward(set);
    sets[i] = std::move(*set);
    const std::string revision = std::to_string(sets[i].revision.value_or(0));
    labels[i] = path ? Printable(AsUtf8(*path)) : "revision " + revision;
    if (path) found.members.emplace_back(i == 0 ? "from" : "to", JsonString(AsUtf8(*path)));
    if (!path) found.members.emplace_back(i == 0 ? "from_revision" : "revision", revision);
  }
  // A mistyped prefix must not pass for one with no differences.
  if (sets[0].assets.empty() && sets[1].assets.empty()) {
    return Fail(ErrorCode::kNotFound, "neither side has assets{}",
                prefix.empty() ? "" : " under " + Quoted(prefix));
  }
  found.changes = ChangesBetween(sets[0], sets[1]);
  found.from_label = labels[0];
  found.to_label = labels[1];
  found.between = fmt::format("between {} and {}", labels[0], labels[1]);
  found.spec_json = [sets = std::move(sets)](const std::string& name, bool is_new) {
    return WriteMessageJson(sets[is_new ? 1 : 0].assets.at(name).spec());
  };
  return found;
}

Result<std::string> HunksOf(const Differences& found, const v1::Change& change) {
  Result<std::string> before;
  Result<std::string> after;
  if (change.kind() != v1::Change::ADDED) before = found.spec_json(change.name(), false);
  if (!before) return before;
  if (change.kind() != v1::Change::DELETED) after = found.spec_json(change.name(), true);
  if (!after) return after;
  return LineDiff(*before, *after);
}

Result<> PrintDifferences(const Arguments& arguments, const Differences& found) {
  std::vector<std::string> items;
  for (const v1::Change& change : found.changes) {
    JsonMembers members = MembersOf(change);
    std::string text = fmt::format("{:8} {}\n", Verb(change), change.name());
    if (!arguments.Has(kNamesOnly)) {
      const auto hunks = HunksOf(found, change);
      if (!hunks) return Forward(hunks);
      members.emplace_back("diff", JsonString(*hunks));
      text = fmt::format("{0}--- {1}\t{2}\n+++ {1}\t{3}\n{4}", text, change.name(),
                         found.from_label, found.to_label, *hunks);
    }
    if (arguments.Has(kJson)) {
      items.push_back(JsonObject(members));
    } else if (auto printed = Print(text); !printed) {
      return printed;
    }
  }
  if (arguments.Has(kJson)) {
    JsonMembers members = found.members;
    members.emplace_back("changes", JsonArray(items));
    return PrintJson(members);
  }
  return Print(found.changes.empty() ? fmt::format("No assets differ {}.\n", found.between) : "");
}

Result<> RunDiff(const Arguments& arguments) {
  const auto operands = OperandsOf(arguments);
  if (!operands) return Forward(operands);
  const auto found = operands->from.path || operands->to.path
                         ? CompareContent(arguments, *operands)
                         : CompareRevisions(arguments, *operands);
  if (!found) return Forward(found);
  Result<> printed = PrintDifferences(arguments, *found);
  if (!printed && !IsClosedPipe(printed.error())) return printed;
  return arguments.Has(kExitCode) && !found->changes.empty() ? FoundDifferences() : printed;
}

}  // namespace

Command DiffCommand() {
  return {
      .name = "diff",
      .summary = "Show how assets differ between revisions, folders or packs.",
      .details =
          "Prints a line diff of each asset's JSON. With no flags or paths, it shows the last "
          "change under PREFIX. One path, such as ./levels or game.pack, is compared with what is "
          "live, and two with each other. Pausing or seeking a clock is no difference.",
      .words = {"[PREFIX | PATH [PATH]]", 0, 2},
      .flags = WithImportFlags({kDiffFrom, kDiffTo, kNamesOnly, kExitCode, kContentPrefix, kPack}),
      .examples = {"diff level1", "diff --from 3 --to 9 --names", "diff ./levels --exit-code",
                   "diff level1 --to game.pack", "diff old.pack new.pack"},
      .run = RunDiff};
}

}  // namespace curvecast::cli
