// The commands about copies of the catalog: status and export.
#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/replaced_output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/instants.h"
#include "curvecast/client/export_pack.h"

namespace curvecast::cli {
namespace {

constexpr Flag kPackOutput{"output", Flag::kPath, "FILE", "The pack to write. Required.", 'o'};
constexpr Flag kPackSince{"since", Flag::kText, "TIME",
                          "Make a replay that starts then: -5m, 14:30, 2026-12-25T14:30:05Z or "
                          "milliseconds since 1970."};
constexpr Flag kPackUntil{"until", Flag::kText, "TIME", "When the replay ends. Default: now."};

Row WatcherRow(const v1::Watcher& watcher) {
  const v1::WatcherReport& report = watcher.report();
  const std::vector<std::string> prefixes(watcher.prefixes().begin(), watcher.prefixes().end());
  return {watcher.name().empty() ? "-" : watcher.name(),
          watcher.peer(),
          watcher.has_report() ? std::to_string(report.revision())
                               : fmt::format("{} sent", watcher.sent_revision()),
          report.has_clock_error_ms() ? fmt::format("{:.3f}", report.clock_error_ms()) : "-",
          watcher.has_report() ? std::to_string(report.late_revisions()) : "-",
          LocalTime(watcher.since_ms()),
          prefixes.empty() ? "(everything)" : Join(prefixes, ", ")};
}

// A line for each replica whose answers may differ from the server's.
std::string EvaluatorWarnings(const v1::GetStatusResponse& status) {
  std::string lines;
  for (const v1::Watcher& watcher : status.watchers()) {
    const uint32_t version = watcher.report().evaluator_version();
    if (version == 0 || version == status.evaluator_version()) continue;
    lines += fmt::format(
        "warning: {} has evaluator version {} and the server has {}, so their answers may differ\n",
        Printable(watcher.name().empty() ? watcher.peer() : watcher.name()), version,
        status.evaluator_version());
  }
  return lines;
}

Result<> Status(const Arguments& arguments) {
  const auto status = ClientOf(arguments).GetStatus();
  if (!status) return Forward(status);
  const v1::Stamp& stamp = status->stamp();
  if (arguments.Has(kJson)) {
    JsonMembers members = MembersOf(*status);
    members.emplace(members.begin() + 1, "server_ms", JsonNumber(stamp.server_ms()));
    return PrintJson(members);
  }
  std::string heading = fmt::format(
      "Revision {}, with history from revision {}. Server time is {}. Evaluator version {}.\n",
      stamp.revision(), status->oldest_revision(), LocalTime(stamp.server_ms()),
      status->evaluator_version());
  if (status->clock_error_ms() > 0) {
    heading += fmt::format("This node's time is within {:.3f} ms of the database's.\n",
                           status->clock_error_ms());
  }
  if (!status->store_problem().empty()) {
    heading += fmt::format("warning: publishes fail: {}\n", Printable(status->store_problem()));
  }
  if (status->watchers().empty()) return Print(heading + "No replicas are connected.\n");
  std::vector<Row> rows = {
      {"replica", "address", "revision", "clock_error_ms", "late", "since", "follows"}};
  for (const v1::Watcher& watcher : status->watchers()) rows.push_back(WatcherRow(watcher));
  return Print(heading + '\n' + Table(rows) + EvaluatorWarnings(*status));
}

Result<ExportOptions> ExportOptionsOf(const Arguments& arguments, const Client& client) {
  const auto from_ms = InstantOf(arguments, kPackSince, client);
  if (!from_ms) return Forward(from_ms);
  const auto to_ms = InstantOf(arguments, kPackUntil, client);
  if (!to_ms) return Forward(to_ms);
  if (*to_ms) {
    if (!*from_ms) return InvalidArgument("--until: needs --since");
    const auto probed = client.Probe({});
    if (probed && **to_ms > probed->send_ms()) {
      PrintAside("note: recording until " + LocalTime(**to_ms));
    }
  }
  return ExportOptions{arguments.words(), arguments.Count(kRevision), *from_ms, *to_ms};
}

Result<> Export(const Arguments& arguments) {
  const std::string file = arguments.Text(kPackOutput);
  if (file.empty()) return InvalidArgument("say which file to write with --output");
  const Client client = ClientOf(arguments);
  const auto options = ExportOptionsOf(arguments, client);
  if (!options) return Forward(options);
  const auto pack = ExportPack(client, *options);
  if (!pack) return Forward(pack);
  const auto save = [&] { return SavePack(*pack, file); };
  if (auto saved = ReplaceKeepingCopy(file, save); !saved) return saved;

  const std::string start = LocalTime(pack->from_ms());
  if (options->from_ms && pack->from_ms() > *options->from_ms) {
    PrintAside("note: the server's history goes back only to " + start);
  }
  const v1::Commit& first = pack->snapshot();
  const uint64_t last = (pack->commits().empty() ? first : *pack->commits().rbegin()).revision();
  if (arguments.Has(kJson)) {
    return PrintJson({{"revision", std::to_string(last)},
                      {"from_revision", std::to_string(first.revision())},
                      {"from_ms", JsonNumber(pack->from_ms())},
                      {"asset_count", std::to_string(first.puts_size())}});
  }
  const std::string replay =
      options->from_ms ? fmt::format(", and a replay from {} up to revision {}", start, last) : "";
  return Print(fmt::format("Wrote {}: {} of revision {}{}.\n", Printable(file),
                           Counted(first.puts_size(), "asset"), first.revision(), replay));
}

}  // namespace

Command StatusCommand() {
  return {.name = "status",
          .summary = "List the connected replicas.",
          .details =
              "Shows the revision that each has reached, the bound on the error of its clock, and "
              "how many revisions came to it after their time.",
          .words = {"", 0, 0},
          .examples = {"status", "status --json"},
          .run = Status};
}

Command ExportCommand() {
  return {.name = "export",
          .summary = "Write assets to a pack file, to ship or to replay.",
          .details =
              "A pack holds the assets under each PREFIX, or all, and whatever they refer to, as "
              "authored and with clocks that start at 0. With --since it is a replay of that time "
              "instead. A game opens it with no server, "
              "and put restores its assets.",
          .words = {"[PREFIX...]"},
          .flags = {kPackOutput, kRevision, kPackSince, kPackUntil},
          .examples = {"export level1 --output level1.pack",
                       "export level1 match/7 --since -5m -o bug.pack",
                       "export --since 14:30 --until 14:45 -o playtest.pack"},
          .run = Export};
}

}  // namespace curvecast::cli
