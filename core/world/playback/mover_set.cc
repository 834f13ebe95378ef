#include "curvecast/core/world/mover_set.h"

#include "curvecast/core/world/playback/roster.h"
#include "curvecast/core/world/playback/view_state.h"

namespace curvecast {

template <BuiltInPoint T>
Result<> MoverSet<T>::Sample(const View& view) {
  const internal::ViewState& state = internal::ViewState::Of(view);
  const History& history = state.history;
  const Scene& scene = state.scene;
  if (!roster_ || content_.lock() != scene.content) {
    Adopt(std::make_shared<Roster<T>>(MoversUnder(*scene.content, prefix_)));
    content_ = scene.content;
  }
  if (!states_ || !roster_->IsCurrent(scene, *states_)) {
    if (states_.use_count() != 1) states_ = std::make_shared<RosterStates>();
    if (auto ok = roster_->Update(history, scene, *states_); !ok) {
      Adopt(nullptr);
      return ok;
    }
  }
  roster_->Sample(scene, *states_,
                  {positions_, velocities_, directions_, headings_, distances_, orientations_});
  return {};
}

template <BuiltInPoint T>
std::span<const std::string> MoverSet<T>::names() const {
  if (!roster_) return {};
  return roster_->names();
}

template <BuiltInPoint T>
void MoverSet<T>::Adopt(std::shared_ptr<const Roster<T>> roster) {
  roster_ = std::move(roster);
  states_.reset();
  for (auto* column : {&positions_, &velocities_, &directions_}) column->resize(names().size());
  for (auto* column : {&headings_, &distances_}) column->resize(names().size());
  orientations_.resize(options_.orientations ? names().size() : 0);
}

template class MoverSet<double>;
template class MoverSet<Vec2>;
template class MoverSet<Vec3>;
template class MoverSet<Vec4>;

}  // namespace curvecast
