#include <map>

#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kCreate{
    "create", Flag::kSwitch, "",
    "Make a new clock, which reads 0 and runs unless other flags say otherwise."};
constexpr Flag kPause{"pause", Flag::kSwitch, "", "Stop it where it is."};
constexpr Flag kResume{"resume", Flag::kSwitch, "", "Let it run on from where it stopped."};
constexpr Flag kSeek{"seek", Flag::kNumber, "MS", "Make it read this."};
constexpr Flag kRate{"rate", Flag::kNumber, "RATE",
                     "Game time per server time: 0.5 is half speed. A pause keeps it."};

using Names = std::vector<std::string>;

struct Clocks {
  v1::Stamp stamp;
  std::map<std::string, v1::ClockState> states;
};

Result<Clocks> GetClocks(const Client& client, const Names& names, const v1::Moment& moment) {
  v1::GetRequest request;
  request.mutable_names()->Assign(names.begin(), names.end());
  *request.mutable_moment() = moment;
  const auto got = client.Get(request);
  if (!got) return Forward(got);
  Clocks clocks{got->stamp()};
  for (const v1::StoredAsset& asset : got->assets()) {
    if (asset.spec().has_clock()) clocks.states[asset.spec().name()] = asset.state().clock();
  }
  return clocks;
}

// Those of `names` that are clocks at `moment`, or with no names, all.
Result<Clocks> ReadClocks(const Client& client, const Names& names, v1::Moment moment) {
  auto pinned = GetClocks(client, {}, moment);
  if (!pinned) return pinned;
  Clocks clocks = *pinned;
  moment.set_revision(clocks.stamp.revision());
  if (names.empty()) {
    const auto listed = ListUnder(client, "", moment);
    if (!listed) return Forward(listed);
    Names all;
    for (const v1::AssetSummary& asset : listed->assets()) {
      if (asset.kind() == "clock") all.push_back(asset.name());
    }
    return GetClocks(client, all, moment).map([&](Clocks got) {
      return Clocks{clocks.stamp, std::move(got.states)};
    });
  }
  // Not by a list, since a token may read a clock whose folder it may not list.
  for (const std::string& name : names) {
    auto got = GetClocks(client, {name}, moment);
    if (!got && got.error().code != ErrorCode::kNotFound) return got;
    if (got) clocks.states.merge(got->states);
  }
  return clocks;
}

Failure NoSuchClock(const std::string& name) {
  for (const Flag& flag : {kCreate, kPause, kResume, kSeek, kRate}) {
    if (name != flag.name) continue;
    return Fail(ErrorCode::kNotFound, "no clock {}; did you mean --{}?", Quoted(name), name);
  }
  return Fail(ErrorCode::kNotFound,
              "no clock {}; `curvecast clock` lists them, and --create makes one", Quoted(name));
}

// One clock, which is null in `present` or in `pending` if it has no such state.
struct Report {
  const v1::ClockState* present = nullptr;
  // What it will be once every revision so far is in effect, if that is different.
  const v1::ClockState* pending = nullptr;
};

JsonMembers StateMembers(const v1::ClockState& clock, double server_ms) {
  return {{"time_ms", JsonNumber(ReadClock(clock, server_ms))},
          {"rate", JsonNumber(clock.rate())},
          {"paused", clock.paused() ? "true" : "false"}};
}

std::string ReportJson(const std::string& name, const Report& report, double now_ms) {
  JsonMembers members = report.present ? StateMembers(*report.present, now_ms) : JsonMembers();
  members.emplace(members.begin(), "name", JsonString(name));
  if (report.pending) {
    const double effect_ms = report.pending->anchor_server_ms();
    JsonMembers pending = StateMembers(*report.pending, effect_ms);
    pending.emplace(pending.begin(), "effect_ms", JsonNumber(effect_ms));
    members.emplace_back("pending", JsonObject(pending));
  }
  return JsonObject(members);
}

Row ReportRow(const std::string& name, const Report& report, double now_ms) {
  const auto motion = [](const v1::ClockState& clock) {
    return clock.paused() ? "paused" : "running";
  };
  Row row = {name, "-", "-", "-"};
  if (const v1::ClockState* clock = report.present) {
    row = {name, fmt::format("{:.3f}", ReadClock(*clock, now_ms)), Readable(clock->rate()),
           motion(*clock)};
  }
  if (const v1::ClockState* clock = report.pending) {
    row.push_back(fmt::format("in {:.0f} ms: {} at {:.3f}, rate {}",
                              clock->anchor_server_ms() - now_ms, motion(*clock),
                              clock->anchor_time_ms(), Readable(clock->rate())));
  }
  return row;
}

Result<> Show(const Arguments& arguments, const Client& client, const Names& names) {
  const auto newest = ReadClocks(client, names, {});
  if (!newest) return Forward(newest);
  const double now_ms = newest->stamp.server_ms();
  v1::Moment now;
  now.set_server_ms(now_ms);
  const auto present = ReadClocks(client, names, now);
  if (!present) return Forward(present);

  std::map<std::string, Report> reports;
  for (const auto& [name, state] : present->states) reports[name].present = &state;
  for (const auto& [name, state] : newest->states) {
    if (state.anchor_server_ms() > now_ms) reports[name].pending = &state;
  }
  for (const std::string& name : names) {
    if (!reports.contains(name)) return NoSuchClock(name);
  }

  if (arguments.Has(kJson)) {
    std::vector<std::string> clocks;
    clocks.reserve(reports.size());
    for (const auto& [name, report] : reports) clocks.push_back(ReportJson(name, report, now_ms));
    return PrintJson({{"revision", std::to_string(present->stamp.revision())},
                      {"server_ms", JsonNumber(now_ms)},
                      {"clocks", JsonArray(clocks)}});
  }
  std::vector<Row> rows = {{"clock", "time_ms", "rate", "state"}};
  for (const auto& [name, report] : reports) {
    rows.push_back(ReportRow(name, report, now_ms));
    if (rows.back().size() > rows.front().size()) rows.front().emplace_back("pending");
  }
  return Print(Table(rows));
}

// Fails unless every one of `names` is a clock or, to `create` them, none is.
Result<> CheckClocks(const Client& client, const Names& names, bool create) {
  const auto clocks = ReadClocks(client, names, {});
  if (!clocks) return Forward(clocks);
  for (const std::string& name : names) {
    if (clocks->states.contains(name) != create) continue;
    if (!create) return NoSuchClock(name);
    return Fail(ErrorCode::kAlreadyExists, "there is already a clock {}", Quoted(name));
  }
  return {};
}

Result<> Clock(const Arguments& arguments) {
  const Client client = ClientOf(arguments);
  v1::Moment newest;
  auto names = NamesOf(arguments, client, newest);
  if (!names) return Forward(names);
  if (arguments.Has(kPause) && arguments.Has(kResume)) {
    return InvalidArgument("--pause and --resume cannot go together");
  }
  v1::ClockOperation operation;
  if (arguments.Has(kPause) || arguments.Has(kResume)) operation.set_paused(arguments.Has(kPause));
  if (const auto seek_ms = arguments.Number(kSeek)) operation.set_seek_ms(*seek_ms);
  if (const auto rate = arguments.Number(kRate)) operation.set_rate(*rate);
  const bool create = arguments.Has(kCreate);
  if (!create && operation.ByteSizeLong() == 0) return Show(arguments, client, *names);

  if (auto ok = CheckOperation(operation); !ok) return ok;
  if (create && names->empty()) return InvalidArgument("--create: give the new clock a NAME");
  if (names->empty()) names->emplace_back(kMainClock);
  v1::PublishRequest request;
  for (const std::string& name : *names) {
    operation.set_name(name);
    *request.add_clock_operations() = operation;
    if (!create) continue;
    v1::Asset& clock = *request.add_puts();
    clock.set_name(name);
    clock.mutable_clock();
    // Otherwise this would replace a track of that name, or seek a match that is under way.
    (*request.mutable_expected_revisions())[name] = 0;
  }
  // A retry has to reach the server, which knows that the clock is the first try's.
  if (!arguments.Has(kRequestId)) {
    if (auto ok = CheckClocks(client, *names, create); !ok) return ok;
  }
  if (arguments.Has(kDryRun)) return Publish(arguments, client, std::move(request));
  const auto published = PublishAndWait(arguments, client, std::move(request));
  if (!published) return Forward(published);
  return Show(arguments, client, *names);
}

}  // namespace

Command ClockCommand() {
  return {.name = "clock",
          .summary = "Show, make, pause, resume, seek or slow down clocks.",
          .details =
              "Without flags, shows the named clocks, or all of them. With flags, changes the "
              "named ones, or main, in one revision that lands on every game server at the same "
              "instant, and shows them once it has. Only --seek makes a reading jump.",
          .words = {"[NAME...]"},
          .flags = WithPublishFlags({kCreate, kPause, kResume, kSeek, kRate, kRequestId}),
          .examples = {"clock", "clock --pause", "clock match/7 --create --pause",
                       "clock match/7 --seek 0 --rate 0.5 --resume"},
          .run = Clock};
}

}  // namespace curvecast::cli
