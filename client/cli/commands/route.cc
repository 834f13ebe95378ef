// The command that finds the shortest way through junctions.
#include <charconv>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kRouteFrom{"from", Flag::kText, "SPLINE@PLACE", "Where the route begins. Required."};
constexpr Flag kRouteTo{"to", Flag::kText, "SPLINE@PLACE", "Where it ends. Required."};
constexpr Flag kOneWay{"one-way", Flag::kTexts, "A,B",
                       "Splines, or folders of them, that may only be travelled forward."};
constexpr Flag kAvoid{"avoid", Flag::kTexts, "A,B",
                      "Splines, or folders of them, that may not be travelled."};
constexpr Flag kMaxTurn{
    "max-turn", Flag::kNumber, "RADIANS",
    "The sharpest turn at a junction, from 0 to pi. Default: any turn, and turning back too."};
constexpr Flag kHeading{"heading", Flag::kText, "WAY",
                        "Set off forward or in reverse along the first spline. Default: either."};

// A name that is not under the prefix can only be meant as relative to it.
std::string NameUnder(const std::string& prefix, const std::string& name) {
  return name.starts_with("./") || IsUnder(name, prefix) ? name : "./" + name;
}

Result<v1::Place> PlaceOf(const Arguments& arguments, const Flag& flag, const std::string& prefix) {
  if (!arguments.Has(flag))
    return InvalidArgument("--{}: is required, as in --{}=main@40", flag.name, flag.name);
  const std::string text = arguments.Text(flag);
  const size_t at = text.rfind('@');
  if (at == std::string::npos || at == 0 || at + 1 == text.size()) {
    return InvalidArgument(
        "--{}: must be SPLINE@PLACE, where PLACE is a distance, a marker or a point such as #3, "
        "got {}",
        flag.name, Quoted(text));
  }
  v1::Place place;
  place.set_spline(NameUnder(prefix, text.substr(0, at)));
  const std::string where = text.substr(at + 1);
  if (const auto distance = ParseDecimal(where)) {
    place.set_distance(*distance);
  } else if (where.starts_with('#')) {
    uint32_t point = 0;
    const char* const end = where.data() + where.size();
    const auto read = std::from_chars(where.data() + 1, end, point);
    if (read.ec != std::errc() || read.ptr != end)
      return InvalidArgument("--{}: # must have a point's index, got {}", flag.name, Quoted(where));
    place.set_point(point);
  } else {
    place.set_marker(where);
  }
  return place;
}

Result<v1::FindRouteRequest> RouteRequestOf(const Arguments& arguments) {
  const std::string prefix = arguments.words().empty() ? "" : arguments.words()[0];
  if (!IsUtf8(prefix)) return InvalidArgument("prefix: must be UTF-8, got {}", Quoted(prefix));
  const auto start = PlaceOf(arguments, kRouteFrom, prefix);
  if (!start) return Forward(start);
  const auto end = PlaceOf(arguments, kRouteTo, prefix);
  if (!end) return Forward(end);
  v1::FindRouteRequest request;
  request.set_prefix(prefix);
  *request.mutable_start() = *start;
  *request.mutable_end() = *end;
  for (const Flag& flag : {kOneWay, kAvoid}) {
    auto& names = flag.name == kAvoid.name ? *request.mutable_avoid() : *request.mutable_one_way();
    for (const std::string& name : arguments.Texts(flag)) {
      // An unset shell variable must not stand for the whole prefix.
      if (name.empty()) return InvalidArgument("--{}: a name must not be empty", flag.name);
      names.Add(NameUnder(prefix, name));
    }
  }
  if (const auto radians = arguments.Number(kMaxTurn)) request.set_max_turn(*radians);
  if (!arguments.Has(kHeading)) return request;
  const auto way = ChooseEnum<v1::FindRouteRequest::Heading>(kHeading, arguments.Text(kHeading));
  if (!way) return Forward(way);
  request.set_heading(*way);
  return request;
}

std::string LegsTable(const v1::Route& route) {
  std::vector<Row> rows = {{"spline", "from", "to", ""}};
  for (const v1::Leg& leg : route.legs()) {
    std::string from = leg.has_from_point()        ? fmt::format("#{}", leg.from_point())
                       : leg.from_marker().empty() ? Readable(leg.from_distance())
                                                   : leg.from_marker();
    // A whole lap gives no end.
    std::string to = leg.has_to_point()        ? fmt::format("#{}", leg.to_point())
                     : leg.has_to_distance()   ? Readable(leg.to_distance())
                     : leg.to_marker().empty() ? from
                                               : leg.to_marker();
    if (leg.reverse()) std::swap(from, to);
    rows.push_back({leg.spline(), from, to, leg.reverse() ? "reverse" : ""});
  }
  return Table(std::move(rows));
}

// As an asset file has it, but on one line.
std::string RouteJson(const v1::Route& route) {
  const std::string lines = WriteMessageJson(route);
  std::string json;
  for (const std::string_view line : Split(lines, '\n')) {
    if (json.ends_with(',')) json += ' ';
    json += Trim(line);
  }
  return json;
}

Result<> RunRoute(const Arguments& arguments) {
  auto request = RouteRequestOf(arguments);
  if (!request) return Forward(request);
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  const auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  *request->mutable_moment() = *moment;
  const auto found = source->FindRoute(*request);
  if (!found) return Forward(found);
  if (!arguments.Has(kJson))
    return Print(LegsTable(found->route()) + "\nlength " + Readable(found->length()) + '\n');
  return PrintJson({{"revision", std::to_string(found->stamp().revision())},
                    {"length", JsonNumber(found->length())},
                    {"route", RouteJson(found->route())}});
}

}  // namespace

Command RouteCommand() {
  return {.name = "route",
          .summary = "Find the shortest way between two places, through junctions.",
          .details =
              "Searches the splines under PREFIX. A SPLINE is a full name, or one relative to "
              "PREFIX. A PLACE is a distance, a marker's name, or a point such as #3. With --json, "
              "`route` can be pasted into an asset, a mover or an instance.",
          .words = {"[PREFIX]", 0, 1},
          .flags = {kRouteFrom, kRouteTo, kOneWay, kAvoid, kMaxTurn, kHeading, kRevision, kAt,
                    kOverlay, kPack},
          .examples = {"route yard --from=main@0 --to=siding@buffer",
                       "route yard --from=main@#2 --to=siding@30 --max-turn 0.1 --heading forward",
                       "route town --from=high_st@0 --to=quay@90 --avoid bridge --json"},
          .run = RunRoute};
}

}  // namespace curvecast::cli
