#include "curvecast/core/world/queries/bake.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "curvecast/core/world/queries/bake_layout.h"

namespace curvecast {
namespace {

// With every column of a 4D asset, a piece stays under 2 MiB.
constexpr uint64_t kSamplesPerPiece = 8192;

// The evaluations that the searches of one request may make. They come before the first piece,
// where a cancellation cannot reach them.
constexpr uint64_t kProbesPerRequest = 100'000'000;

struct Plan {
  Subject subject;
  BakeLayout layout;
  bool floats;
};

// Fails, naming the column, for a number that no float holds.
Result<> RoundToFloats(const Subject& subject, const v1::Samples& samples, v1::FloatSamples& out) {
  using S = v1::Samples;
  const struct {
    Column column;
    const google::protobuf::RepeatedField<double>& from;
    google::protobuf::RepeatedField<float>* to;
  } columns[] = {{S::VALUE, samples.value(), out.mutable_value()},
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
                 {S::PUSH, samples.push(), out.mutable_push()}};
  out.Clear();
  out.set_count(samples.count());
  out.set_dimensions(samples.dimensions());
  *out.mutable_done() = samples.done();
  for (const auto& each : columns) {
    each.to->Reserve(each.from.size());
    for (const double number : each.from) {
      if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
        return subject.Refuse("floats: {} reaches {}, which no float holds",
                              S::Column_Name(each.column), number);
      }
      each.to->AddAlreadyReserved(static_cast<float>(number));
    }
  }
  return {};
}

// Sends the pieces of one job, reusing the columns' memory.
class JobRunner {
 public:
  JobRunner(const Plan& plan, v1::BakeResponse piece, const PieceSink& sink)
      : plan_(plan), piece_(std::move(piece)), sink_(sink) {
    piece_.set_total(plan.layout.total);
  }

  Result<> Run() { return plan_.layout.walk ? RunWalk() : RunEvenly(); }

 private:
  Result<> RunEvenly() {
    const BakeLayout& layout = plan_.layout;
    while (piece_.first() < layout.total) {
      const size_t size = std::min(kSamplesPerPiece, layout.total - piece_.first());
      const EvenPiece even{layout.extent, layout.total, piece_.first(), size};
      plan_.subject.asset().SampleEvenly(layout.sampling, even, Begin(size));
      if (auto sent = Send(); !sent) return sent;
    }
    return {};
  }

  Result<> RunWalk() {
    std::vector<double> at;
    return plan_.layout.walk([&](double coordinate) -> Result<> {
      at.push_back(coordinate);
      if (at.size() < std::min(kSamplesPerPiece, piece_.total() - piece_.first())) return {};
      plan_.subject.asset().Sample(plan_.layout.sampling, at, Begin(at.size()));
      at.clear();
      return Send();
    });
  }

  v1::Samples& Begin(size_t size) {
    piece_.clear_next();
    v1::Samples& samples = *piece_.mutable_samples();
    samples.Clear();
    samples.set_count(size);
    samples.set_dimensions(plan_.subject.asset().dimensions());
    return samples;
  }

  Result<> Send() {
    const uint64_t end = piece_.first() + piece_.samples().count();
    if (plan_.layout.complete) plan_.layout.complete(piece_);
    if (plan_.floats) {
      auto rounded =
          RoundToFloats(plan_.subject, piece_.samples(), *piece_.mutable_float_samples());
      if (!rounded) return rounded;
      piece_.clear_samples();
    }
    Result<> sent = sink_(piece_);
    piece_.set_first(end);
    return sent;
  }

  const Plan& plan_;
  v1::BakeResponse piece_;
  const PieceSink& sink_;
};

}  // namespace

Result<> Bake(const History& history, const v1::BakeRequest& request, const PieceSink& sink) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  std::vector<Plan> plans;
  uint64_t probe_budget = kProbesPerRequest;
  for (const v1::BakeJob& job : request.jobs()) {
    auto subject = Subject::Find(**snapshot, job.target(), history.ClockIn(request.moment()));
    if (!subject) return Forward(subject);
    auto layout = LayOutBake(*subject, job, probe_budget);
    if (!layout) return Forward(layout);
    plans.push_back({std::move(*subject), std::move(*layout), job.floats()});
  }

  v1::BakeResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  for (size_t job = 0; job < plans.size(); ++job) {
    response.set_job(job);
    if (auto done = JobRunner(plans[job], response, sink).Run(); !done) return done;
  }
  return {};
}

}  // namespace curvecast
