// The commands about earlier revisions: history, rollback and compact.
#include <algorithm>

#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/instants.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kLimit{"limit", Flag::kCount, "N", "The most to show, or 0 for all. Default: 20.",
                      'n'};
constexpr Flag kListBefore{"before", Flag::kCount, "R", "Only the revisions below this one."};
constexpr Flag kRollbackTo{"to", Flag::kCount, "R", "The revision to return to. Required."};
constexpr Flag kAll{"all", Flag::kSwitch, "", "Roll back the whole catalog, in place of a PREFIX."};
constexpr Flag kForgetBefore{"before", Flag::kCount, "R", "Forget the revisions below this one."};
constexpr Flag kKeepRevisions{"keep", Flag::kCount, "N", "Forget all but the newest N revisions."};

Result<std::string> PrefixOf(const Arguments& arguments) {
  std::string prefix = arguments.words().empty() ? "" : arguments.words()[0];
  if (auto ok = CheckPrefix(prefix); !ok) return Forward(ok);
  return prefix;
}

std::string Summary(const v1::Commit& commit) {
  constexpr int kMostNamed = 2;
  std::vector<std::string> parts;
  for (int i = 0; i < std::min(commit.changes_size(), kMostNamed); ++i) {
    parts.push_back(Verb(commit.changes(i)) + ' ' + commit.changes(i).name());
  }
  if (commit.changes_size() > kMostNamed) {
    parts.push_back(
        fmt::format("and {} more", commit.changes_size() - kMostNamed + commit.more_changes()));
  }
  return Join(parts, ", ");
}

std::string HistoryJson(const v1::ListRevisionsResponse& listed) {
  std::vector<std::string> revisions;
  for (const v1::Commit& commit : listed.commits()) {
    JsonMembers members = MembersOf(commit);
    std::erase_if(members, [](const auto& member) {
      const std::string& key = member.first;
      return key == "commit_id" || key == "request_hash" || key == "puts" || key == "deletes";
    });
    revisions.push_back(JsonObject(members));
  }
  return JsonArray(revisions);
}

Result<> RunHistory(const Arguments& arguments) {
  const auto prefix = PrefixOf(arguments);
  if (!prefix) return Forward(prefix);
  const uint64_t limit = arguments.Count(kLimit).value_or(20);
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  const auto listed = source->Revisions(*prefix, arguments.Count(kListBefore).value_or(UINT64_MAX),
                                        limit == 0 ? UINT64_MAX : limit);
  if (!listed) return Forward(listed);

  if (arguments.Has(kJson)) {
    return PrintJson({{"revision", std::to_string(listed->stamp().revision())},
                      {"oldest_revision", std::to_string(listed->oldest_revision())},
                      {"more", listed->has_next_before_revision() ? "true" : "false"},
                      {"revisions", HistoryJson(*listed)}});
  }
  if (listed->commits().empty()) {
    return Print(fmt::format("No revisions{}.\n", prefix->empty() ? "" : " of " + Quoted(*prefix)));
  }
  std::vector<Row> rows = {{"revision", "in effect from", "author", "changes", "note"}};
  for (const v1::Commit& commit : listed->commits()) {
    rows.push_back({std::to_string(commit.revision()), LocalTime(commit.effect_ms()),
                    commit.author(), Summary(commit), commit.note()});
  }
  if (auto printed = Print(Table(rows)); !printed) return printed;
  if (listed->has_next_before_revision()) {
    PrintAside(
        fmt::format("note: for older revisions, add --before {}", listed->next_before_revision()));
  }
  return {};
}

// A mistyped prefix would otherwise pass for a rollback with nothing to do.
Result<> CheckMatchesSomething(const Client& client, const v1::Rollback& rollback) {
  v1::Moment earlier;
  earlier.set_revision(rollback.revision());
  for (const v1::Moment& moment : {v1::Moment(), earlier}) {
    v1::ListRequest request;
    request.set_prefix(rollback.prefix());
    *request.mutable_moment() = moment;
    for (const bool overlays : {false, true}) {
      request.set_overlays(overlays);
      const auto listed = client.List(request);
      if (!listed) return Forward(listed);
      if (!listed->assets().empty()) return {};
    }
  }
  return Fail(ErrorCode::kNotFound, "no assets under {}, now or at revision {}",
              Quoted(rollback.prefix()), rollback.revision());
}

Result<> Rollback(const Arguments& arguments) {
  const auto prefix = PrefixOf(arguments);
  if (!prefix) return Forward(prefix);
  // An unset variable in a script must not roll back everyone's work.
  if (FolderOf(*prefix).empty() != arguments.Has(kAll)) {
    return InvalidArgument("give either a PREFIX, or --all for the whole catalog");
  }
  const std::optional<uint64_t> revision = arguments.Count(kRollbackTo);
  if (!revision) return InvalidArgument("say which revision to return to with --to");
  v1::PublishRequest request;
  request.mutable_rollback()->set_prefix(*prefix);
  request.mutable_rollback()->set_revision(*revision);
  request.set_note(fmt::format("Roll back {} to revision {}",
                               arguments.Has(kAll) ? "everything" : *prefix, *revision));
  const Client client = ClientOf(arguments);
  if (!arguments.Has(kRequestId)) {
    if (auto ok = CheckMatchesSomething(client, request.rollback()); !ok) return ok;
  }
  return Publish(arguments, client, std::move(request));
}

Result<> Compact(const Arguments& arguments) {
  if (arguments.Has(kForgetBefore) == arguments.Has(kKeepRevisions)) {
    return InvalidArgument("say what to forget with one of --before and --keep");
  }
  const Client client = ClientOf(arguments);
  const auto status = client.GetStatus();
  if (!status) return Forward(status);
  const uint64_t newest = status->stamp().revision();
  const uint64_t keep = arguments.Count(kKeepRevisions).value_or(1);
  if (keep == 0) return InvalidArgument("--keep: must be 1 or more, got 0");
  v1::CompactRequest request;
  request.set_before_revision(
      arguments.Count(kForgetBefore).value_or(newest + 1 - std::min(keep, newest + 1)));
  // This cannot be undone, so a slip of the finger must not be taken to mean everything.
  if (request.before_revision() > newest) {
    return InvalidArgument("--before: must be at most the newest revision, {}, got {}", newest,
                           request.before_revision());
  }
  const auto compacted = client.Compact(request);
  if (!compacted) return Forward(compacted);
  if (arguments.Has(kJson)) return PrintJson(MembersOf(*compacted));
  return Print(
      fmt::format("The history now starts at revision {}.\n", compacted->oldest_revision()));
}

}  // namespace

Command HistoryCommand() {
  return {.name = "history",
          .summary = "List the revisions, newest first.",
          .details =
              "Shows when each took effect, its author, what it changed and its note. With a "
              "PREFIX, only the revisions that changed something under it.",
          .words = {"[PREFIX]", 0, 1},
          .flags = {kLimit, kListBefore, kPack},
          .examples = {"history", "history level1 --limit 0 --json"},
          .run = RunHistory};
}

Command RollbackCommand() {
  return {.name = "rollback",
          .summary = "Make the assets under a prefix what they were.",
          .details =
              "Makes a new revision, so a rollback can itself be rolled back. Assets added since "
              "are deleted. Existing clocks are left alone.",
          .words = {"PREFIX", 0, 1},
          .flags = WithEditFlags({kRollbackTo, kAll, kExpect, kRequestId}),
          .examples = {"rollback level1 --to 7", "rollback --all --to 3 --dry-run"},
          .run = Rollback};
}

Command CompactCommand() {
  return {.name = "compact",
          .summary = "Forget old revisions, for good.",
          .details =
              "The assets stay as they are, but the forgotten revisions can no longer be queried, "
              "exported or rolled back to. The revision in effect always stays.",
          .words = {"", 0, 0},
          .flags = {kForgetBefore, kKeepRevisions},
          .examples = {"compact --before 120", "compact --keep 1000"},
          .run = Compact};
}

}  // namespace curvecast::cli
