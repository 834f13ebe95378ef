// The command that lists events.
#include "curvecast/client/cli/command.h"
#include "curvecast/client/cli/instants.h"
#include "curvecast/client/cli/json.h"
#include "curvecast/client/cli/output.h"
#include "curvecast/client/cli/requests.h"
#include "curvecast/client/cli/text.h"

namespace curvecast::cli {
namespace {

constexpr Flag kWindowFrom{"from", Flag::kNumber, "MS",
                           "The clock time after which the window starts."};
constexpr Flag kWindowTo{"to", Flag::kNumber, "MS", "The clock time at which it ends."};
constexpr Flag kSince{"since", Flag::kText, "TIME",
                      "Start a window of server time instead, written as for --at."};
constexpr Flag kUntil{"until", Flag::kText, "TIME", "End it here. Default: now."};
constexpr Flag kIncludeFrom{"include-from", Flag::kSwitch, "",
                            "Include the window's start, for a marker at the very start."};

Result<> SetWindow(const Arguments& arguments, const Client& client, v1::EventsRequest& request) {
  request.set_include_from(arguments.Has(kIncludeFrom));
  const bool by_clock = arguments.Has(kWindowFrom) && arguments.Has(kWindowTo);
  const bool mixed = (arguments.Has(kWindowFrom) || arguments.Has(kWindowTo)) &&
                     (arguments.Has(kSince) || arguments.Has(kUntil));
  if (mixed || by_clock == arguments.Has(kSince)) {
    return InvalidArgument("give the window with --from and --to, or with --since");
  }
  if (!by_clock && arguments.Has(kAt)) return InvalidArgument("--at: cannot go with --since");
  if (by_clock) {
    request.set_from_ms(*arguments.Number(kWindowFrom));
    request.set_to_ms(*arguments.Number(kWindowTo));
    return {};
  }
  const auto since = InstantOf(arguments, kSince, client);
  if (!since) return Forward(since);
  const auto until = InstantOf(arguments, kUntil, client);
  if (!until) return Forward(until);
  const auto now = client.Probe({});
  if (!now) return Forward(now);
  request.set_server_time(true);
  request.set_from_ms(since->value_or(0));
  request.set_to_ms(until->value_or(now->send_ms()));
  return {};
}

std::string EventsTable(const v1::EventsResponse& fired, bool in_server_time) {
  if (fired.events().empty()) return "No events in that window.\n";
  std::vector<Row> rows = {{"time_ms", "event", "asset", in_server_time ? "at" : ""}};
  for (const v1::Event& event : fired.events()) {
    rows.push_back({Readable(event.time_ms()), event.name(), event.asset(),
                    event.has_server_ms() ? LocalTime(event.server_ms()) : ""});
  }
  return Table(std::move(rows));
}

Result<> Events(const Arguments& arguments) {
  const Client client = ClientOf(arguments);
  v1::EventsRequest request;
  if (auto set = SetWindow(arguments, client, request); !set) return set;
  const auto moment = MomentOf(arguments, client);
  if (!moment) return Forward(moment);
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  Result<Targets> found;
  if (arguments.Has(kRecursive)) {
    if (auto ok = RefuseFileFlags(arguments); !ok) return ok;
    if (arguments.words().size() > 1) return InvalidArgument("--recursive: takes one folder here");
    request.set_prefix(arguments.words().empty() ? "" : arguments.words()[0]);
  } else {
    found = TargetsOf(arguments);
    if (!found) return Forward(found);
    request.mutable_targets()->Assign(found->targets.begin(), found->targets.end());
  }
  const auto fired = client.Events(request);
  if (!fired) return found->files.Locate(fired.error());
  if (fired->events().empty() && arguments.Has(kRecursive)) {
    // A misspelt folder must not look like a quiet one.
    v1::Moment listed = *moment;
    if (auto names = NamesOf(arguments, client, listed); !names) return Forward(names);
  }

  // The others' events are printed before the failure of a target is told.
  const auto& problems = fired->problems();
  if (problems.empty() || problems.size() < request.targets_size()) {
    auto printed = arguments.Has(kJson) ? PrintJson(MembersOf(*fired))
                                        : Print(EventsTable(*fired, request.server_time()));
    if (!printed || problems.empty()) return printed;
  }
  for (int i = 0; i + 1 < problems.size(); ++i)
    PrintAside("error: " + Printable(problems[i].problem().message()));
  return found->files.Locate(ErrorOf(problems.rbegin()->problem()));
}

}  // namespace

Command EventsCommand() {
  return {
      .name = "events",
      .summary = "List the markers that fire in a window of time.",
      .details =
          "The window leaves out its start and includes its end, so windows in a row give each "
          "event once. A mover fires the markers of its spline. With --recursive, give one folder.",
      .words = {"[NAME...]"},
      .flags = WithTargetFlags(
          {kWindowFrom, kWindowTo, kSince, kUntil, kIncludeFrom, kRecursive, kClock}),
      .examples = {"events door/height --from 0 --to 5000", "events -r level1 --since -10s"},
      .run = Events};
}

}  // namespace curvecast::cli
