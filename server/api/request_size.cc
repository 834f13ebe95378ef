#include "curvecast/server/api/request_size.h"

#include <algorithm>
#include <tuple>

#include "curvecast/core/world/name.h"
#include "curvecast/v1/bake.pb.h"
#include "curvecast/v1/camera.pb.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/events.pb.h"
#include "curvecast/v1/measure.pb.h"
#include "curvecast/v1/nearest.pb.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/sample.pb.h"
#include "curvecast/v1/scene.pb.h"
#include "curvecast/v1/simplify.pb.h"

namespace curvecast {
namespace {

using google::protobuf::Message;

// Goes through a request, and keeps the first limit that it is past.
class Tally {
 public:
  explicit Tally(const ServerLimits& limits) : limits_(limits) {}

  // Counts `request` if it is one of the `Requests`.
  template <typename... Requests>
  Result<> Count(const Message& request) && {
    const auto* type = request.GetDescriptor();
    std::ignore =
        ((type == Requests::descriptor() && (Add(static_cast<const Requests&>(request)), true)) ||
         ...);
    Check(&ServerLimits::inline_assets, inline_assets_);
    return std::move(outcome_);
  }

 private:
  void Check(Limit limit, size_t count) {
    if (outcome_) outcome_ = CheckLimit(limits_, limit, count);
  }

  void Add(const v1::Asset& asset) {
    if (!outcome_) return;
    Check(&ServerLimits::points_per_asset,
          std::max({asset.spline().points_size(), asset.spline().markers_size(),
                    asset.mover().stops_size()}));
    Check(&ServerLimits::keys_per_asset,
          std::max({asset.track().keys_size(), asset.track().markers_size(),
                    asset.frame_track().frames_size(), asset.frame_track().markers_size()}));
    if (!outcome_) outcome_ = Forward(outcome_, AssetLabel(asset.name()));
  }

  void Add(const v1::Target& target) {
    if (!target.has_asset()) return;
    ++inline_assets_;
    Add(target.asset());
  }

  void Add(const v1::PublishRequest& request) {
    Check(&ServerLimits::assets_per_call,
          request.puts_size() + request.deletes_size() + request.clock_operations_size());
    Check(&ServerLimits::publish_bytes, request.ByteSizeLong());
    Add(request.puts());
  }

  void Add(const v1::GetRequest& request) {
    Check(&ServerLimits::assets_per_call, request.names_size());
  }
  void Add(const v1::SampleRequest& request) { Add(request.queries()); }
  void Add(const v1::SampleSceneRequest& request) { Add(request.instances()); }
  void Add(const v1::StepCameraRequest& request) { Add(request.rig()); }

  void Add(const v1::EventsRequest& request) {
    Add(request.targets());
    Add(request.instances());
  }

  void Add(const v1::BakeCameraRequest& request) {
    Add(request.rig());
    Add(request.follow());
  }

  template <typename Item>
  void Add(const google::protobuf::RepeatedPtrField<Item>& items) {
    for (const Item& item : items) Add(item);
  }

  // A bake has jobs. Every other message that comes here has one target.
  template <typename Other>
  void Add(const Other& other) {
    if constexpr (requires { other.jobs(); }) {
      Check(&ServerLimits::assets_per_call, other.jobs_size());
      Add(other.jobs());
    } else {
      Add(other.target());
    }
  }

  const ServerLimits& limits_;
  size_t inline_assets_ = 0;
  Result<> outcome_;
};

}  // namespace

Result<> CheckRequestSize(const Message& request, const ServerLimits& limits) {
  return Tally(limits)
      .Count<v1::SampleRequest, v1::SampleSceneRequest, v1::PublishRequest, v1::GetRequest,
             v1::EventsRequest, v1::MeasureRequest, v1::NearestRequest, v1::BakeRequest,
             v1::SimplifyRequest, v1::BakeRibbonsRequest, v1::StepCameraRequest,
             v1::BakeCameraRequest>(request);
}

}  // namespace curvecast
