#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/curves/spline.h"
#include "curvecast/core/motion/camera.h"
#include "curvecast/core/motion/internal/clock_line.h"
#include "curvecast/core/motion/mover.h"
#include "curvecast/core/motion/sequence.h"
#include "curvecast/core/motion/shot.h"
#include "curvecast/core/tracks/frame_track.h"
#include "curvecast/core/tracks/track.h"
#include "curvecast/core/world/message.h"
#include "curvecast/v1/bake.pb.h"
#include "curvecast/v1/camera.pb.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/events.pb.h"
#include "curvecast/v1/find_route.pb.h"
#include "curvecast/v1/instance.pb.h"
#include "curvecast/v1/measure.pb.h"
#include "curvecast/v1/nearest.pb.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/sample.pb.h"
#include "curvecast/v1/scene.pb.h"
#include "curvecast/v1/simplify.pb.h"

namespace curvecast {

class CompiledAsset;
class Snapshot;
namespace internal {
struct ViewState;
}

// Game code's hold on an asset. It is a name, so it survives every reload, and may be made before
// the asset exists. It remembers what a view last found for it, so that until the next revision a
// look-up costs nothing. That makes it unsafe to use one handle from two threads at once: copy
// it.
class Handle {
 public:
  explicit Handle(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  friend class View;

  std::string name_;
  // What the pointers below were found in. They do not keep a revision's assets in memory.
  std::weak_ptr<const Snapshot> content_;
  std::weak_ptr<const void> timing_;
  const CompiledAsset* asset_ = nullptr;
  const v1::AssetState* state_ = nullptr;
  const v1::ClockState* clock_ = nullptr;
  // All that it takes to play the asset when it has no blend.
  struct Shortcut {
    // A track, a mover or a sequence, and a number for its class, or 0 for none.
    const void* animation = nullptr;
    int type = 0;
    // The same if its time is always that of the view's own clock, and otherwise 0.
    int type_on_view_clock = 0;
    internal::PlainPlayhead head;
    internal::TrackCursor cursor;
  } shortcut_;
};

// The frame that a frame track shows.
struct FrameSample {
  int index = 0;
  bool done = false;
};

// The catalog at one instant of server time: take one from a Replica or a Mirror for each tick.
// Later commits do not alter it, nothing in it waits or takes a lock, and any number of threads may
// share it.
//
// Look-ups fail with kNotFound for a name that is not there, with kInvalidArgument for an asset
// of another kind or with other dimensions, and with kFailedPrecondition for one that this
// version cannot evaluate. Pointers stay good for as long as the view or a copy of it.
class View {
 public:
  [[nodiscard]] uint64_t revision() const;
  [[nodiscard]] double server_ms() const;
  // Whether it is certain that no revision still on its way takes effect by this instant.
  [[nodiscard]] bool settled() const;

  // This view with the assets of `pinned`, but its own instant and clocks. To shield a match from
  // edits, keep the view from its start, and pin each tick's view to that.
  [[nodiscard]] View PinnedTo(const View& pinned) const;

  // What a clock reads. With no name, it is the clock that the view was asked to play by, or
  // "main".
  [[nodiscard]] Result<double> TimeMs(std::string_view clock = {}) const;

  // What a track, a frame track or a mover shows at this instant, by its clock, with any blend.
  template <BuiltInPoint T>
  [[nodiscard]] Result<T> Value(Handle& track) const {
    if (T value; NextValue(track, value)) [[likely]]
      return value;
    return FindValue<T>(track);
  }
  [[nodiscard]] Result<FrameSample> Frame(Handle& frame_track) const;
  template <BuiltInPoint T>
  [[nodiscard]] Result<MoverSample<T>> Move(Handle& mover) const;

  // What a dolly shows. `look_at` takes the place of what it looks at.
  [[nodiscard]] Result<Shot> Shoot(Handle& dolly, std::optional<Vec3> look_at = {}) const;

  // Where a sequence is, and in `nodes` the place of each of its nodes relative to its parent. For
  // their names, its other properties and world space, see FindSequence.
  [[nodiscard]] Result<SequenceSample> Pose(Handle& sequence, std::vector<NodePose>& nodes) const;

  // An instance of an asset that sets off at this instant, and keeps its place across later edits.
  [[nodiscard]] Result<v1::Instance> Start(const std::string& name) const;

  // The same as above for an instance. They fail with kOutOfRange if it has a `revision`, and the
  // edits since then are no longer at hand.
  template <BuiltInPoint T>
  [[nodiscard]] Result<T> Value(const v1::Instance& instance) const;
  [[nodiscard]] Result<FrameSample> Frame(const v1::Instance& instance) const;
  template <BuiltInPoint T>
  [[nodiscard]] Result<MoverSample<T>> Move(const v1::Instance& instance) const;
  [[nodiscard]] Result<Shot> Shoot(const v1::Instance& instance,
                                   std::optional<Vec3> look_at = {}) const;
  [[nodiscard]] Result<SequenceSample> Pose(const v1::Instance& instance,
                                            std::vector<NodePose>& nodes) const;

  // The place on a spline or a route that is nearest to `point`, as NearestIndex finds it. It also
  // fails with kInvalidArgument for a number that is not finite, a negative reach, or a gap that
  // overflows.
  template <BuiltInPoint T>
  [[nodiscard]] Result<NearestSample<T>> Nearest(Handle& spline, const T& point,
                                                 std::optional<DistanceWindow> window = {}) const;

  // The compiled asset, to sample as you please. A route is a spline and a path too.
  template <BuiltInPoint T>
  [[nodiscard]] Result<const Spline<T>*> FindSpline(Handle& handle) const;
  template <BuiltInPoint T>
  [[nodiscard]] Result<const Track<T>*> FindTrack(Handle& handle) const;
  [[nodiscard]] Result<const FrameTrack*> FindFrameTrack(Handle& handle) const;
  [[nodiscard]] Result<const Sequence*> FindSequence(Handle& handle) const;
  [[nodiscard]] Result<const CameraRig*> FindCameraRig(Handle& handle) const;
  template <BuiltInPoint T>
  [[nodiscard]] Result<const Path<T>*> FindPath(Handle& handle) const;
  template <BuiltInPoint T>
  [[nodiscard]] Result<const Mover<T>*> FindMover(Handle& handle) const;

  // The server's calls, with the server's answers. A request's moment defaults to the view's.
  [[nodiscard]] Result<v1::GetResponse> Get(const v1::GetRequest& request) const {
    return Ask<v1::GetResponse>(request);
  }
  [[nodiscard]] Result<v1::ListResponse> List(const v1::ListRequest& request) const {
    return Ask<v1::ListResponse>(request);
  }
  [[nodiscard]] Result<v1::SampleResponse> Sample(const v1::SampleRequest& request) const {
    return Ask<v1::SampleResponse>(request);
  }
  [[nodiscard]] Result<v1::SampleSceneResponse> SampleScene(
      const v1::SampleSceneRequest& request) const {
    return Ask<v1::SampleSceneResponse>(request);
  }
  [[nodiscard]] Result<v1::EventsResponse> Events(const v1::EventsRequest& request) const {
    return Ask<v1::EventsResponse>(request);
  }
  [[nodiscard]] Result<v1::RebaseResponse> Rebase(const v1::RebaseRequest& request) const {
    return Ask<v1::RebaseResponse>(request);
  }
  [[nodiscard]] Result<v1::MeasureResponse> Measure(const v1::MeasureRequest& request) const {
    return Ask<v1::MeasureResponse>(request);
  }
  [[nodiscard]] Result<v1::NearestResponse> Nearest(const v1::NearestRequest& request) const {
    return Ask<v1::NearestResponse>(request);
  }
  [[nodiscard]] Result<v1::FindRouteResponse> FindRoute(const v1::FindRouteRequest& request) const {
    return Ask<v1::FindRouteResponse>(request);
  }
  [[nodiscard]] Result<v1::SimplifyResponse> Simplify(const v1::SimplifyRequest& request) const {
    return Ask<v1::SimplifyResponse>(request);
  }
  [[nodiscard]] Result<> BakeRibbons(
      const v1::BakeRibbonsRequest& request,
      const std::function<Result<>(const v1::BakeRibbonsResponse&)>& on_piece) const {
    return Stream(request, Piecewise(on_piece));
  }
  // `threads`, from 1 to 1,024, counts the caller's. With any number, `on_piece` gets the same
  // pieces, in order and on the calling thread.
  [[nodiscard]] Result<> Bake(const v1::BakeRequest& request,
                              const std::function<Result<>(const v1::BakeResponse&)>& on_piece,
                              int threads = 1) const {
    return Stream(request, Piecewise(on_piece), threads);
  }
  [[nodiscard]] Result<v1::StepCameraResponse> StepCamera(
      const v1::StepCameraRequest& request) const {
    return Ask<v1::StepCameraResponse>(request);
  }
  [[nodiscard]] Result<> BakeCamera(
      const v1::BakeCameraRequest& request,
      const std::function<Result<>(const v1::BakeCameraResponse&)>& on_piece) const {
    return Stream(request, Piecewise(on_piece));
  }

 private:
  friend struct internal::ViewState;

  explicit View(std::shared_ptr<const internal::ViewState> state) : state_(std::move(state)) {}

  template <typename Reply>
  [[nodiscard]] Result<Reply> Ask(const Message& request) const {
    Reply reply;
    if (auto answered = Answer(request, reply); !answered) return Forward(answered);
    return reply;
  }
  [[nodiscard]] Result<> Answer(const Message& request, Message& reply) const;

  using AnySink = std::function<Result<>(const Message&)>;
  template <typename Piece>
  [[nodiscard]] static AnySink Piecewise(const std::function<Result<>(const Piece&)>& on_piece) {
    return [&](const Message& piece) { return on_piece(static_cast<const Piece&>(piece)); };
  }
  [[nodiscard]] Result<> Stream(const Message& request, const AnySink& sink, int threads = 1) const;

  [[nodiscard]] bool IsBound(const Handle& handle) const;
  // Whether the handle has a shortcut of this type that serves this view, and the time that it
  // plays.
  [[nodiscard]] bool HasShortcut(const Handle& handle, int type) const;
  [[nodiscard]] double ShortcutMs(const Handle& handle) const;
  // Value, if the handle's cursor serves this instant.
  template <BuiltInPoint T>
  [[nodiscard]] bool NextValue(Handle& track, T& value) const;
  // Value and Move, for all but the quickest case. They leave the handle a shortcut.
  template <BuiltInPoint T>
  [[nodiscard, gnu::noinline]] Result<T> FindValue(Handle& track) const;
  template <BuiltInPoint T>
  [[nodiscard, gnu::noinline]] Result<MoverSample<T>> FindMotion(Handle& mover) const;
  void LeaveShortcut(Handle& bound, const void* animation, int type) const;

  // Brings the handle up to date with this view.
  [[nodiscard]] Result<> Bind(Handle& handle) const;
  // Binds the handle, whose asset must be of the class Asset. `kind` and `dimensions` describe
  // that.
  template <typename Asset>
  [[nodiscard]] Result<const Asset*> Find(Handle& handle, const char* kind, int dimensions) const;
  // What the timed asset of a handle that is bound to this view shows. `at` samples that asset at a
  // time, and `narrow` makes the same of a Reading.
  [[nodiscard]] auto Play(const Handle& bound, auto at, auto narrow) const;

  std::shared_ptr<const internal::ViewState> state_;
};

// `instance` at the new view's revision: it plays as before, and needs no edit up to there. If it
// has no `revision`, it is taken to be of the old view's, so call this on the first tick of each
// new revision, with the view of the tick before.
[[nodiscard]] Result<v1::Instance> Rebase(v1::Instance instance, const View& old_view,
                                          const View& new_view);

}  // namespace curvecast
