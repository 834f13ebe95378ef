#include "curvecast/core/world/queries/bake.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/queries/bake_layout.h"
#include "curvecast/core/world/queries/ordered_pipeline.h"
#include "curvecast/core/world/sync/low_priority.h"

namespace curvecast {
namespace {

// With every column of a 4D asset, a piece stays under 2 MiB.
constexpr uint64_t kSamplesPerPiece = 8192;
// Values alone take at most 1 MiB so, as do twice as many floats. A reader with a small window
// costs a round trip a piece.
constexpr uint64_t kValuesPerPiece = 32'768;

constexpr int kMostThreads = 1024;

struct Plan {
  size_t job;
  Subject subject;
  BakeLayout layout;
  bool floats;

  [[nodiscard]] uint64_t SamplesInRow() const {
    return subject.asset().SamplesInRow(layout.sampling);
  }
  // What it counts as. The largest number if that overflows.
  [[nodiscard]] uint64_t Samples() const {
    return layout.total > UINT64_MAX / SamplesInRow() ? UINT64_MAX : layout.total * SamplesInRow();
  }
  // How many rows a piece has.
  [[nodiscard]] uint64_t PieceSize() const {
    const ColumnSet columns = layout.sampling.columns;
    if (columns == ColumnSet{v1::Samples::VALUE}) return kValuesPerPiece * (floats ? 2 : 1);
    const uint64_t samples = kSamplesPerPiece / (columns.Has(v1::Samples::CHANNELS) ? 2 : 1);
    return std::max<uint64_t>(1, samples / SamplesInRow());
  }
};

constexpr double kLargestFloat = std::numeric_limits<float>::max();

bool FitsAFloat(double number) { return std::abs(number) <= kLargestFloat; }

// False unless every number fits. One at a time, this would cost as much as evaluating a spline.
bool RoundAll(std::span<const double> numbers, float* out) {
  using Floats [[gnu::vector_size(16)]] = float;
  using FourDoubles [[gnu::vector_size(32)]] = double;
  // A finite sum of squares vouches for all its numbers, and costs less than comparing each.
  const auto round_four = [&](size_t first) {
    FourDoubles four;
    std::memcpy(&four, &numbers[first], sizeof(four));
    const Floats rounded = __builtin_convertvector(four, Floats);
    std::memcpy(out + first, &rounded, sizeof(rounded));
    return rounded * rounded;
  };
  Floats squares = {};
  size_t i = 0;
  for (; i + 12 <= numbers.size(); i += 12)
    squares += round_four(i) + round_four(i + 4) + round_four(i + 8);
  const bool vouched = std::isfinite(squares[0] + squares[1] + squares[2] + squares[3]);
  if (!std::ranges::all_of(numbers.subspan(vouched ? i : 0), FitsAFloat)) return false;
  for (; i < numbers.size(); ++i) out[i] = static_cast<float>(numbers[i]);
  return true;
}

// Fails, naming the column, for a number that no float holds.
Result<> AppendAsFloats(const Subject& subject, const v1::Samples& samples, v1::FloatSamples& out) {
  using S = v1::Samples;
  struct Rounding {
    Column column;
    const google::protobuf::RepeatedField<double>& from;
    google::protobuf::RepeatedField<float>* to;
  };
  std::vector<Rounding> columns = {
      {S::VALUE, samples.value(), out.mutable_value()},
      {S::TIME_MS, samples.time_ms(), out.mutable_time_ms()},
      {S::U, samples.u(), out.mutable_u()},
      {S::DISTANCE, samples.distance(), out.mutable_distance()},
      {S::TANGENT, samples.tangent(), out.mutable_tangent()},
      {S::DIRECTION, samples.direction(), out.mutable_direction()},
      {S::HEADING, samples.heading(), out.mutable_heading()},
      {S::UP, samples.up(), out.mutable_up()},
      {S::ORIENTATION, samples.orientation(), out.mutable_orientation()},
      {S::CURVATURE, samples.curvature(), out.mutable_curvature()},
      {S::ROLL, samples.roll(), out.mutable_roll()},
      {S::WIDTH_LEFT, samples.width_left(), out.mutable_width_left()},
      {S::WIDTH_RIGHT, samples.width_right(), out.mutable_width_right()},
      {S::VELOCITY, samples.velocity(), out.mutable_velocity()},
      {S::LAP, samples.lap(), out.mutable_lap()},
      {S::PUSH, samples.push(), out.mutable_push()},
      {S::TRAVELLED, samples.travelled(), out.mutable_travelled()},
      {S::FOV, samples.fov(), out.mutable_fov()},
      {S::TRANSLATION, samples.translation(), out.mutable_translation()},
      {S::ROTATION, samples.rotation(), out.mutable_rotation()},
      {S::SCALE, samples.scale(), out.mutable_scale()},
      {S::MATRIX, samples.matrix(), out.mutable_matrix()}};
  for (int i = 0; i < samples.channels_size(); ++i) {
    if (i == out.channels_size()) {
      v1::FloatChannel& channel = *out.add_channels();
      channel.set_name(samples.channels(i).name());
      channel.set_node(samples.channels(i).node());
      channel.set_dimensions(samples.channels(i).dimensions());
    }
    columns.push_back(
        {S::CHANNELS, samples.channels(i).values(), out.mutable_channels(i)->mutable_values()});
  }
  out.set_count(out.count() + samples.count());
  out.set_dimensions(samples.dimensions());
  out.mutable_done()->MergeFrom(samples.done());
  out.mutable_camera()->MergeFrom(samples.camera());
  *out.mutable_nodes() = samples.nodes();
  for (const auto& each : columns) {
    if (each.from.empty()) continue;
    each.to->Reserve(each.to->size() + each.from.size());
    const std::span<const double> numbers = Entries(each.from);
    if (RoundAll(numbers, each.to->AddNAlreadyReserved(each.from.size()))) continue;
    return subject.Refuse("floats: {} reaches {}, which no float holds",
                          S::Column_Name(each.column),
                          *std::ranges::find_if_not(numbers, FitsAFloat));
  }
  return {};
}

// One piece on its way from being asked for to being sent.
struct Piece {
  const Plan* plan = nullptr;
  uint64_t first = 0;
  size_t size = 0;
  // The coordinates, if the layout has a walk.
  std::vector<double> at;

  Result<> outcome;
  // Two messages, since taking the doubles out of one would free their memory.
  v1::BakeResponse exact;
  v1::BakeResponse rounded;
};

void Label(const Piece& piece, const v1::Stamp& stamp, v1::BakeResponse& message) {
  *message.mutable_stamp() = stamp;
  message.set_job(piece.plan->job);
  message.set_first(piece.first);
  message.set_total(piece.plan->layout.total);
}

// Makes `piece.exact` hold `size` of the piece's samples, from its `offset`-th on.
void SamplePart(size_t offset, size_t size, Piece& piece) {
  const BakeLayout& layout = piece.plan->layout;
  const CompiledAsset& asset = piece.plan->subject.asset();
  v1::Samples& samples = *piece.exact.mutable_samples();
  samples.Clear();
  samples.set_count(size);
  samples.set_dimensions(asset.dimensions());
  if (layout.walk) {
    asset.Sample(layout.sampling, std::span(piece.at).subspan(offset, size), samples);
  } else {
    asset.SampleEvenly(layout.sampling, {layout.extent, layout.total, piece.first + offset, size},
                       samples);
  }
  piece.exact.clear_next();
  if (layout.complete) layout.complete(piece.exact);
}

Result<> Evaluate(const v1::Stamp& stamp, Piece& piece) {
  Label(piece, stamp, piece.exact);
  if (!piece.plan->floats) {
    SamplePart(0, piece.size, piece);
    return {};
  }

  Label(piece, stamp, piece.rounded);
  v1::FloatSamples& floats = *piece.rounded.mutable_float_samples();
  floats.Clear();
  // The doubles of a short part stay in the processor's cache. Only a whole piece can be completed.
  constexpr size_t kShortPart = 4096;
  const size_t part = piece.plan->layout.complete ? piece.size : kShortPart;
  for (size_t done = 0; done < piece.size; done += part) {
    SamplePart(done, std::min(part, piece.size - done), piece);
    if (auto ok = AppendAsFloats(piece.plan->subject, piece.exact.samples(), floats); !ok)
      return ok;
  }
  piece.rounded.mutable_next()->Swap(piece.exact.mutable_next());
  return {};
}

Result<> PushPieces(const Plan& plan, OrderedPipeline<Piece>& pipeline) {
  uint64_t first = 0;
  std::vector<double> at;
  const uint64_t most = plan.PieceSize();
  const auto next_size = [&] { return std::min(most, plan.layout.total - first); };
  const auto push = [&] {
    Piece& piece = pipeline.next();
    piece.plan = &plan;
    piece.first = first;
    piece.size = next_size();
    piece.at.swap(at);
    at.clear();
    first += piece.size;
    return pipeline.Push();
  };
  if (plan.layout.walk) {
    return plan.layout.walk([&](double coordinate) {
      at.push_back(coordinate);
      return at.size() < next_size() ? Result<>() : push();
    });
  }
  while (first < plan.layout.total) {
    if (auto pushed = push(); !pushed) return pushed;
  }
  return {};
}

size_t ProgressKeys(const Snapshot& snapshot, const v1::Asset& spec) {
  size_t keys = 0;
  for (const Reference& reference : ReferencesOf(spec)) {
    if (const EntryPtr& part = snapshot.Find(reference.target))
      keys += part->spec().track().keys().size();
  }
  return keys;
}

Result<std::vector<Plan>> PlanJobs(const Snapshot& snapshot, const v1::BakeRequest& request,
                                   const Limits& limits, const std::stop_token& stop) {
  std::vector<Plan> plans;
  uint64_t samples = 0;
  uint64_t probe_budget = limits.evaluations_per_bake;
  ItemBudget budget(limits);
  for (const v1::BakeJob& job : request.jobs()) {
    if (stop.stop_requested()) return Stopped();
    auto subject = Subject::Find(snapshot, job.target());
    if (!subject) return Forward(subject);
    // A search keeps its own list of where the asset may jump.
    const v1::Asset& spec = subject->spec();
    const size_t breaks = job.has_tolerance()
                              ? spec.frame_track().frames().size() + spec.mover().stops().size() +
                                    ProgressKeys(snapshot, spec)
                              : 0;
    if (auto ok = budget.Spend(subject->compiled_items() + breaks); !ok) return Forward(ok, "jobs");
    internal::Hold(2 * sizeof(Plan) + 4 * breaks * sizeof(double));
    auto layout = LayOutBake(*subject, job, probe_budget, stop);
    if (!layout) return Forward(layout);
    plans.push_back({plans.size(), std::move(*subject), std::move(*layout), job.floats()});
    samples += std::min(plans.back().Samples(), UINT64_MAX - samples);
    if (auto fits = CheckBakeSize(samples, limits); !fits) return Forward(fits, "jobs");
  }
  return plans;
}

}  // namespace

Result<> Bake(const History& history, const v1::BakeRequest& request, const PieceSink& sink,
              int threads, const Limits& limits, const std::stop_token& stop) {
  if (threads < 1 || threads > kMostThreads) {
    return InvalidArgument("threads: must be from 1 to {}, got {}", kMostThreads, threads);
  }
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  const auto plans = PlanJobs(**snapshot, request, limits, stop);
  if (!plans) return Forward(plans);

  const v1::Stamp stamp = history.StampFor(**snapshot, request.moment());
  // Each thread has some pieces in hand, and more wait to be sent.
  size_t piece_bytes = 0;
  for (const Plan& plan : *plans) {
    const ColumnSet columns = plan.layout.sampling.columns;
    const uint64_t most =
        plan.PieceSize() * plan.SamplesInRow() * (columns.Has(v1::Samples::CHANNELS) ? 4 : 1);
    piece_bytes = std::max(piece_bytes, columns.BytesOf(std::min(most, plan.Samples()),
                                                        plan.subject.asset().dimensions()));
  }
  internal::Hold(piece_bytes * (2 * threads + 3));
  // From here the work has a limit of its own, and goes only as fast as the client reads.
  const internal::MeterScope unmetered(nullptr);
  OrderedPipeline<Piece> pipeline(
      threads, [&](Piece& piece) { piece.outcome = Evaluate(stamp, piece); },
      [&](const Piece& piece) {
        if (!piece.outcome) return piece.outcome;
        return sink(piece.plan->floats ? piece.rounded : piece.exact);
      });
  for (const Plan& plan : *plans) {
    if (auto pushed = PushPieces(plan, pipeline); !pushed) return pushed;
  }
  return pipeline.Finish();
}

bool IsLargeBake(const History& history, const v1::BakeRequest& request) {
  if (request.ByteSizeLong() >= kLargeCompileBytes) return true;
  if (std::ranges::any_of(request.jobs(), &v1::BakeJob::has_tolerance)) return true;
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return false;
  const auto plans = PlanJobs(**snapshot, request, {.items_per_query = kSamplesPerPiece}, {});
  if (!plans) return plans.error().code == ErrorCode::kResourceExhausted;
  uint64_t total = 0;
  return std::ranges::any_of(*plans, [&](const Plan& plan) {
    return plan.Samples() > kSamplesPerPiece || (total += plan.Samples()) > kSamplesPerPiece;
  });
}

}  // namespace curvecast
