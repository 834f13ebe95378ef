// The commands about what plays: movers and events.
#include <google/protobuf/descriptor.h>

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

  if (arguments.Has(kJson)) return PrintJson(MembersOf(*fired));
  if (fired->events().empty()) return Print("No events in that window.\n");
  std::vector<Row> rows = {{"time_ms", "event", "asset", request.server_time() ? "at" : ""}};
  for (const v1::Event& event : fired->events()) {
    rows.push_back({Readable(event.time_ms()), event.name(), event.asset(),
                    event.has_server_ms() ? LocalTime(event.server_ms()) : ""});
  }
  return Print(Table(std::move(rows)));
}

// Entry `index` of a column of numbers.
std::vector<double> EntryOf(const v1::Samples& samples,
                            const google::protobuf::FieldDescriptor* column, int index) {
  const auto* reflection = v1::Samples::GetReflection();
  const int width = reflection->FieldSize(samples, column) / static_cast<int>(samples.count());
  std::vector<double> numbers(width);
  for (int i = 0; i < width; ++i)
    numbers[i] = reflection->GetRepeatedDouble(samples, column, index * width + i);
  return numbers;
}

Result<> Movers(const Arguments& arguments) {
  const Client client = ClientOf(arguments);
  const auto moment = MomentOf(arguments, client);
  if (!moment) return Forward(moment);
  v1::SampleSceneRequest request;
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  request.set_prefix(arguments.words().empty() ? "" : arguments.words()[0]);
  request.set_all_columns(true);
  const auto scene = client.SampleScene(request);
  if (!scene) return Forward(scene);
  if (!scene->problems().empty()) return Failure(ErrorOf(scene->problems(0).problem()));

  std::vector<Row> rows = {{"mover", "position", "velocity", "distance", "lap", ""}};
  std::vector<std::string> movers;
  for (const v1::SampleGroup& group : scene->groups()) {
    const v1::Samples& samples = group.samples();
    for (int i = 0; i < group.names_size(); ++i) {
      Row& row = rows.emplace_back(Row{group.names(i)});
      JsonMembers members = {{"name", JsonString(group.names(i))}};
      for (const char* name : {"value", "velocity", "distance", "lap"}) {
        std::vector<std::string> readable;
        std::vector<std::string> exact;
        for (const double number :
             EntryOf(samples, v1::Samples::descriptor()->FindFieldByName(name), i)) {
          readable.push_back(Readable(number));
          exact.push_back(JsonNumber(number));
        }
        const bool is_vector = row.size() < 3;
        members.emplace_back(name, is_vector ? JsonArray(exact) : exact[0]);
        row.push_back(Join(readable, ", "));
      }
      row.emplace_back(samples.done(i) ? "done" : "");
      members.emplace_back("done", samples.done(i) ? "true" : "false");
      movers.push_back(JsonObject(members));
    }
  }
  if (arguments.Has(kJson)) {
    return PrintJson({{"revision", std::to_string(scene->stamp().revision())},
                      {"server_ms", JsonNumber(scene->stamp().server_ms())},
                      {"movers", JsonArray(movers)}});
  }
  return Print(movers.empty() ? "No movers.\n" : Table(std::move(rows)));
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

Command MoversCommand() {
  return {
      .name = "movers",
      .summary = "Say where every mover is.",
      .details =
          "All the movers under PREFIX are sampled at one instant. For more about one, use sample.",
      .words = {"[PREFIX]", 0, 1},
      .flags = {kAt, kRevision, kClock},
      .examples = {"movers level1", "movers --at -2s --json"},
      .run = Movers};
}

}  // namespace curvecast::cli
