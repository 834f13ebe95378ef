// The command that says which replica heard which revision late.
#include <algorithm>

#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/instants.h"

namespace curvecast::cli {
namespace {

constexpr Flag kLateSince{"since", Flag::kText, "TIME",
                          "Only where a replica was behind at or after this time: -12h, 22:30, "
                          "2026-12-25T22:30:05Z or milliseconds since 1970."};
constexpr Flag kLateUntil{"until", Flag::kText, "TIME",
                          "Only where a replica was behind at or before this time."};
constexpr Flag kLateReplica{"replica", Flag::kText, "NAME", "Only the replicas of this name."};
constexpr Flag kLateRevision{"revision", Flag::kCount, "R", "Only this revision."};

Result<v1::ListLateRequest> LateRequestOf(const Arguments& arguments, const Client& client) {
  const auto from_ms = InstantOf(arguments, kLateSince, client);
  if (!from_ms) return Forward(from_ms);
  const auto to_ms = InstantOf(arguments, kLateUntil, client);
  if (!to_ms) return Forward(to_ms);
  if (*from_ms && *to_ms && **to_ms < **from_ms) {
    return InvalidArgument("--until: must not be before --since, {}, got {}", LocalTime(**from_ms),
                           LocalTime(**to_ms));
  }
  v1::ListLateRequest request;
  if (*from_ms) request.set_from_ms(**from_ms);
  if (*to_ms) request.set_to_ms(**to_ms);
  request.set_replica(arguments.Text(kLateReplica));
  if (const auto revision = arguments.Count(kLateRevision)) request.set_revision(*revision);
  return request;
}

// As text, since JSON readers round a number of 64 bits.
std::string ReplicaId(const v1::LateRecord& record) {
  return fmt::format("{:016x}", record.replica_id());
}

std::string LateJson(const v1::LateRecord& record) {
  std::vector<std::string> prefixes;
  for (const std::string& prefix : record.prefixes()) prefixes.push_back(JsonString(prefix));
  JsonMembers members = MembersOf(record.late());
  members.insert(members.end(), {{"replica", JsonString(record.replica())},
                                 {"replica_id", JsonString(ReplicaId(record))},
                                 {"peer", JsonString(record.peer())},
                                 {"prefixes", JsonArray(prefixes)}});
  if (record.has_clock_error_ms())
    members.emplace_back("clock_error_ms", JsonNumber(record.clock_error_ms()));
  return JsonObject(members);
}

Row LateRow(const v1::LateRecord& record) {
  const std::vector<std::string> prefixes(record.prefixes().begin(), record.prefixes().end());
  return {LocalTime(record.late().effect_ms()),
          std::to_string(record.late().revision()),
          fmt::format("{:.1f}", record.late().late_ms()),
          record.has_clock_error_ms() ? fmt::format("{:.3f}", record.clock_error_ms()) : "-",
          record.replica().empty() ? "-" : record.replica(),
          ReplicaId(record).substr(0, 8),
          record.peer().empty() ? "-" : record.peer(),
          prefixes.empty() ? "(everything)" : Join(prefixes, ", ")};
}

Result<> RunLate(const Arguments& arguments) {
  const Client client = ClientOf(arguments);
  auto listed = LateRequestOf(arguments, client).and_then([&](const v1::ListLateRequest& request) {
    return client.ListLate(request);
  });
  if (!listed) return Forward(listed);
  auto& records = *listed->mutable_records();
  std::sort(records.pointer_begin(), records.pointer_end(), [](const auto* a, const auto* b) {
    return std::tuple(a->late().effect_ms(), a->late().revision(), a->late().late_ms()) <
           std::tuple(b->late().effect_ms(), b->late().revision(), b->late().late_ms());
  });
  if (arguments.Has(kJson)) {
    std::vector<std::string> items;
    for (const v1::LateRecord& record : records) items.push_back(LateJson(record));
    return PrintJson({{"records", JsonArray(items)}});
  }
  if (records.empty()) return Print("No late revisions are on record.\n");
  std::vector<Row> rows = {
      {"effect", "revision", "late_ms", "clock_error_ms", "replica", "id", "address", "follows"}};
  for (const v1::LateRecord& record : records) rows.push_back(LateRow(record));
  return Print(Table(rows));
}

}  // namespace

Command LateCommand() {
  return {
      .name = "late",
      .summary = "List which replica heard which revision late.",
      .details =
          "From the time of effect, and for late_ms, that replica played the revision before. "
          "The record outlasts the replicas and the server, and has the last 100,000 cases.",
      .words = {"", 0, 0},
      .flags = {kLateSince, kLateUntil, kLateReplica, kLateRevision},
      .examples = {"late --since -12h", "late --revision 412 --json",
                   "late --replica arena-3 --since '2026-12-25 22:30' --until '2026-12-25 23:00'"},
      .run = RunLate};
}

}  // namespace curvecast::cli
