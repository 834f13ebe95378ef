#include "curvecast/core/world/mover_set.h"

#include "curvecast/core/world/playback/roster.h"
#include "curvecast/core/world/playback/view_state.h"

namespace curvecast {

template <BuiltInPoint T>
Result<> MoverSet<T>::Sample(const View& view) {
  const Scene& scene = internal::ViewState::Of(view).scene;
  if (!roster_ || content_.lock() != scene.content) {
    Adopt(std::make_shared<Roster<T>>(MoversUnder(*scene.content, prefix_)));
    content_ = scene.content;
  }
  auto sampled =
      roster_->Sample(scene, {positions_, velocities_, directions_, headings_, distances_});
  if (!sampled) Adopt(nullptr);
  return sampled;
}

template <BuiltInPoint T>
std::span<const std::string> MoverSet<T>::names() const {
  if (!roster_) return {};
  return roster_->names();
}

template <BuiltInPoint T>
void MoverSet<T>::Adopt(std::shared_ptr<const Roster<T>> roster) {
  roster_ = std::move(roster);
  for (auto* column : {&positions_, &velocities_, &directions_}) column->resize(names().size());
  for (auto* column : {&headings_, &distances_}) column->resize(names().size());
}

template class MoverSet<double>;
template class MoverSet<Vec2>;
template class MoverSet<Vec3>;
template class MoverSet<Vec4>;

}  // namespace curvecast
