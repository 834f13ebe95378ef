// The command that prints samples at given times or places.
#include <array>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/samples_printer.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/sampling_flags.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast::cli {
namespace {

constexpr Flag kNow{"now", Flag::kSwitch, "",
                    "At the time that each asset's clock reads now, or --at. This is the default."};
constexpr Flag kLiveClocks{"live-clocks", Flag::kSwitch, "",
                           "Take only the assets from --revision, and the clocks as they run."};
constexpr Flag kLookAt{"look-at", Flag::kNumbers, "X,Y,Z",
                       "A point for a dolly to look at, in place of its own subject."};

struct AxisFlag {
  Flag flag;
  v1::Axis::Kind axis;
};

constexpr std::array<AxisFlag, 5> kAxisFlags = {{
    {{"time", Flag::kNumbers, "A,B",
      "Times on a track, frame track, mover, dolly or sequence, in milliseconds."},
     v1::Axis::TIME_MS},
    {{"distance", Flag::kNumbers, "A,B",
      "Distances along a spline or a route. A mover is sampled when it first gets there."},
     v1::Axis::DISTANCE},
    {{"u", Flag::kNumbers, "A,B", "Parameters of a spline, from 0 to the number of segments."},
     v1::Axis::U},
    {{"fraction", Flag::kNumbers, "A,B", "Shares of a spline's length, from 0 to 1."},
     v1::Axis::DISTANCE_FRACTION},
    {{"u-fraction", Flag::kNumbers, "A,B", "Shares of a spline's parameter, from 0 to 1."},
     v1::Axis::U_FRACTION},
}};

Result<> SetPlaces(const Arguments& arguments, v1::SampleQuery& query) {
  int given = 0;
  std::vector<std::string> names;
  for (const AxisFlag& each : kAxisFlags) {
    names.push_back(fmt::format("--{}", each.flag.name));
    if (!arguments.Has(each.flag)) continue;
    ++given;
    query.set_axis(each.axis);
    for (const double at : arguments.Numbers(each.flag)) query.add_at(at);
  }
  if (given > 1) {
    return InvalidArgument("say where to sample with exactly one of {}", Join(names, ", "));
  }
  query.set_now(given == 0);
  for (const Flag& flag : {kNow, kClock, kLiveClocks}) {
    if (query.now() || !arguments.Has(flag)) continue;
    return InvalidArgument("--{}: takes the time from a clock, so it cannot go with {}", flag.name,
                           Join(names, ", "));
  }
  if (arguments.Has(kLiveClocks) && !arguments.Has(kRevision)) {
    return InvalidArgument("--live-clocks: needs --revision");
  }
  return {};
}

Error Explain(const v1::Problem& problem) {
  Error error = ErrorOf(problem);
  if (error.message.ends_with("does not change with time")) {
    error.message += "; say where to sample with --distance, --u, --fraction or --u-fraction";
  }
  return error;
}

Result<> Sample(const Arguments& arguments) {
  v1::SampleQuery query;
  if (auto set = SetPlaces(arguments, query); !set) return set;
  if (auto set = SetColumnsAndWrap(arguments, query); !set) return set;
  for (const double number : arguments.Numbers(kLookAt)) query.add_look_at(number);
  const auto source =
      SourceOf(arguments, {.clocks = query.now(), .history = arguments.Has(kLiveClocks)});
  if (!source) return Forward(source);
  const auto found = source->TargetsOf(arguments);
  if (!found) return Forward(found);

  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  v1::SampleRequest request;
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  request.mutable_moment()->set_live_clocks(arguments.Has(kLiveClocks));
  for (const v1::Target& target : found->targets) {
    *query.mutable_target() = target;
    *request.add_queries() = query;
  }
  const auto sampled = source->Sample(request);
  if (!sampled) return Forward(sampled);
  for (const v1::SampleResult& result : sampled->results()) {
    if (result.has_problem()) return found->files.Locate(Explain(result.problem()));
  }

  SamplesPrinter printer(
      {.json = arguments.Has(kJson),
       .names = found->names,
       .server_ms = query.now() ? std::optional(sampled->stamp().server_ms()) : std::nullopt,
       .order = ColumnOrder(query)});
  for (int i = 0; i < sampled->results_size(); ++i) {
    const v1::SampleResult& result = sampled->results(i);
    auto printed = printer.Add(result.revision(), i, result.samples().count(), result.samples());
    if (!printed) return printed;
  }
  return printer.Finish();
}

}  // namespace

Command SampleCommand() {
  std::vector<Flag> flags;
  flags.reserve(kAxisFlags.size());
  for (const AxisFlag& each : kAxisFlags) flags.push_back(each.flag);
  flags.insert(flags.end(),
               {kNow, kClock, kLiveClocks, kLookAt, kSampleColumns, kWrap, kSequenceNodes, kWorld});
  return {.name = "sample",
          .summary = "Give the values of assets at some times or places.",
          .details =
              "With no time or place, an asset is sampled now, by its clock. Beyond its ends, an "
              "open spline clamps and a closed one wraps. A track does as its "
              "wrap says. All the assets are sampled at one revision.",
          .words = {"NAME..."},
          .flags = WithTargetFlags(flags),
          .examples = {"sample circuit --distance 0,250,500",
                       "sample circuit --fraction 0.5 --columns value,heading --json",
                       "sample door/height hero/walk --time=-100,900 --wrap loop",
                       "sample yard/engine --distance 40 --columns time_ms,velocity",
                       "sample film/crane --look-at 10,0,5",
                       "sample fox/Run --time 250 --nodes head,tail --world",
                       "sample door/height --at -2s --clock match/7"},
          .run = Sample};
}

}  // namespace curvecast::cli
