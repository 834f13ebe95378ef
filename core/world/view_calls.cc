// The part of View that answers the server's calls.

#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/camera.h"
#include "curvecast/core/world/queries/events.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/queries/nearest.h"
#include "curvecast/core/world/queries/ribbons.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/core/world/queries/scene.h"
#include "curvecast/core/world/queries/simplify.h"
#include "curvecast/core/world/view_state.h"

namespace curvecast {

Result<v1::GetResponse> View::Get(const v1::GetRequest& request) const {
  return curvecast::Get(state_->history, request);
}

Result<v1::ListResponse> View::List(const v1::ListRequest& request) const {
  return curvecast::List(state_->history, request);
}

Result<v1::SampleResponse> View::Sample(const v1::SampleRequest& request) const {
  return curvecast::Sample(state_->history, request);
}

Result<v1::MeasureResponse> View::Measure(const v1::MeasureRequest& request) const {
  return curvecast::Measure(state_->history, request);
}

Result<v1::StepCameraResponse> View::StepCamera(const v1::StepCameraRequest& request) const {
  return curvecast::StepCamera(state_->history, request);
}

Result<> View::BakeCamera(const v1::BakeCameraRequest& request,
                          const CameraPieceSink& on_piece) const {
  return curvecast::BakeCamera(state_->history, request, on_piece);
}

Result<v1::NearestResponse> View::Nearest(const v1::NearestRequest& request) const {
  return curvecast::Nearest(state_->history, request);
}

Result<> View::Bake(const v1::BakeRequest& request, const PieceSink& on_piece, int threads) const {
  return curvecast::Bake(state_->history, request, on_piece, threads);
}

Result<v1::SampleSceneResponse> View::SampleScene(const v1::SampleSceneRequest& request) const {
  return curvecast::SampleScene(state_->history, request);
}

Result<v1::EventsResponse> View::Events(const v1::EventsRequest& request) const {
  return curvecast::Events(state_->history, request);
}

Result<> View::BakeRibbons(const v1::BakeRibbonsRequest& request,
                           const RibbonSink& on_piece) const {
  return curvecast::BakeRibbons(state_->history, request, on_piece);
}

Result<v1::SimplifyResponse> View::Simplify(const v1::SimplifyRequest& request) const {
  return curvecast::Simplify(state_->history, request);
}

}  // namespace curvecast
