// The command that lists events.
#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/input/instances_file.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/instants.h"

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
constexpr Flag kEventInstances{"instances", Flag::kPath, "FILE",
                               "Also play the instances in this file, as rebase takes it."};

Result<> SetWindow(const Arguments& arguments, const Present& present, v1::EventsRequest& request) {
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
  const auto since = InstantOf(arguments, kSince, present);
  if (!since) return Forward(since);
  const auto until = InstantOf(arguments, kUntil, present);
  if (!until) return Forward(until);
  const auto now = present.Ms();
  if (!now) return Forward(now);
  request.set_server_time(true);
  request.set_from_ms(since->value_or(0));
  request.set_to_ms(until->value_or(*now));
  return {};
}

std::string EventsTable(const v1::EventsResponse& fired, bool in_server_time) {
  if (fired.events().empty()) return "No events in that window.\n";
  std::vector<Row> rows = {{"time_ms", "event", "asset", in_server_time ? "at" : ""}};
  for (const v1::Event& event : fired.events()) {
    const std::string index = event.has_instance() ? fmt::format(" [{}]", event.instance()) : "";
    rows.push_back({Readable(event.time_ms()), event.name(), event.asset() + index,
                    event.has_server_ms() ? LocalTime(event.server_ms()) : ""});
  }
  return Table(std::move(rows));
}

Result<> Events(const Arguments& arguments) {
  const bool spans_revisions = arguments.Has(kSince);
  const bool has_instances = arguments.Has(kEventInstances);
  const auto source =
      SourceOf(arguments, {.parts = has_instances ? FileNeeds::kOfAll : FileNeeds::kOfNamed,
                           .clocks = spans_revisions || has_instances,
                           .history = spans_revisions});
  if (!source) return Forward(source);
  v1::EventsRequest request;
  if (auto set = SetWindow(arguments, source->present(), request); !set) return set;
  const auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  const std::string instances_path = arguments.Text(kEventInstances);
  if (has_instances) {
    const auto file = ReadInstances(instances_path, arguments, *source);
    if (!file) return Forward(file);
    *request.mutable_instances() = file->instances();
  }
  if (arguments.Has(kRecursive)) {
    if (arguments.words().size() > 1) return InvalidArgument("--recursive: takes one folder here");
    request.set_prefix(arguments.words().empty() ? "" : arguments.words()[0]);
  } else if (!has_instances || !arguments.words().empty()) {
    const auto found = source->TargetsOf(arguments);
    if (!found) return Forward(found);
    request.mutable_targets()->Assign(found->targets.begin(), found->targets.end());
  }
  const auto fired = source->Events(request);
  if (!fired) return source->files().Locate(fired.error());
  if (fired->events().empty() && arguments.Has(kRecursive)) {
    // A misspelt folder must not look like a quiet one.
    v1::Moment listed = *moment;
    if (auto names = source->TargetsOf(arguments, listed, IsAnyKind); !names) return Forward(names);
  }

  // The others' events are printed before the failure of a target is told.
  const auto& problems = fired->problems();
  if (problems.empty() || problems.size() < request.targets_size() + request.instances_size() ||
      request.has_prefix()) {
    auto printed = arguments.Has(kJson) ? PrintJson(MembersOf(*fired))
                                        : Print(EventsTable(*fired, request.server_time()));
    if (!printed || problems.empty()) return printed;
  }
  const auto error_of = [&](const v1::EventsProblem& problem) {
    Error error = ErrorOf(problem.problem());
    if (!problem.has_instance()) return error;
    error.message =
        fmt::format("{}: instances[{}]: {}", instances_path, problem.instance(), error.message);
    return error;
  };
  for (int i = 0; i + 1 < problems.size(); ++i)
    PrintAside("error: " + Printable(error_of(problems[i]).message));
  return source->files().Locate(error_of(*problems.rbegin()));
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
      .flags = WithTargetFlags({kWindowFrom, kWindowTo, kSince, kUntil, kIncludeFrom, kRecursive,
                                kClock, kEventInstances}),
      .examples = {"events door/height --from 0 --to 5000", "events -r level1 --since -10s",
                   "events --instances lifts.json --from 0 --to 9000"},
      .run = Events};
}

}  // namespace curvecast::cli
