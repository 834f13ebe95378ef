#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/samples_printer.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/sampling_flags.h"

namespace curvecast::cli {
namespace {

using v1::Samples;

constexpr Flag kPoint{"point", Flag::kNumbers, "X,Y",
                      "A point, with as many numbers as the spline has dimensions. Repeat the flag "
                      "for more points. Required."};
constexpr Flag kAround{"around", Flag::kNumbers, "A,B",
                       "The last known distance along the spline: one for each point."};
constexpr Flag kReach{"reach", Flag::kNumber, "D",
                      "Look only this far along the spline on each side of --around."};

Result<v1::NearestRequest> RequestOf(const Arguments& arguments) {
  if (!arguments.Has(kPoint)) return InvalidArgument("say which point with --point X,Y");
  if (arguments.Has(kAround) != arguments.Has(kReach)) {
    return InvalidArgument("--around and --reach: give both or neither");
  }
  const std::vector<size_t> sizes = arguments.ListSizes(kPoint);
  for (const size_t size : sizes) {
    if (size == sizes[0]) continue;
    return InvalidArgument("--point: each must have the same count of numbers, got {} and {}",
                           sizes[0], size);
  }
  v1::NearestRequest request;
  for (const double number : arguments.Numbers(kPoint)) request.add_points(number);
  for (const double distance : arguments.Numbers(kAround)) request.add_around(distance);
  if (const auto reach = arguments.Number(kReach)) request.set_reach(*reach);
  if (auto set = SetColumns(arguments, request); !set) return Forward(set);
  return request;
}

Result<> Nearest(const Arguments& arguments) {
  auto request = RequestOf(arguments);
  if (!request) return Forward(request);
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  const auto found = source->OneTargetOf(arguments);
  if (!found) return Forward(found);
  const auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  *request->mutable_target() = found->targets[0];
  *request->mutable_moment() = *moment;

  const auto reply = source->Nearest(*request);
  if (!reply) return found->files.Locate(reply.error());
  const Samples& samples = reply->samples();
  // The points travel packed, so two of three numbers would pass for three of two.
  if (const size_t size = arguments.ListSizes(kPoint)[0]; size != samples.dimensions()) {
    return InvalidArgument("--point: a {0}D spline needs {0} numbers for each point, got {1}",
                           samples.dimensions(), size);
  }

  SamplesPrinter::Options options{.json = arguments.Has(kJson), .names = found->names};
  options.order = ColumnOrder(*request);
  if (options.order.empty()) {
    options.order = {Samples::U, Samples::DISTANCE, Samples::GAP, Samples::SIDE_OFFSET};
  }
  SamplesPrinter printer(std::move(options));
  auto printed = printer.Add(reply->stamp().revision(), 0, samples.count(), samples);
  return printed ? printer.Finish() : printed;
}

}  // namespace

Command NearestCommand() {
  return {.name = "nearest",
          .summary = "Find the places on a spline that are nearest to some points.",
          .details =
              "`gap` is how far the point is from the spline, and `side_offset` how far to its "
              "left. Ties take the lowest u. --around and --reach keep a car on its own stretch "
              "where a circuit crosses itself; the window wraps through the seam of a closed "
              "spline.",
          .words = {"NAME", 0, 1},
          .flags = WithTargetFlags({kPoint, kAround, kReach, kSampleColumns}),
          .examples = {"nearest circuit --point 120,-45",
                       "nearest circuit --point 0,0 --point 8,3 --columns distance,gap --json",
                       "nearest circuit --point 120,-45 --around 830 --reach 20"},
          .run = Nearest};
}

}  // namespace curvecast::cli
