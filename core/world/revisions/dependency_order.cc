#include "curvecast/core/world/revisions/dependency_order.h"

#include <algorithm>

#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// The count if there is none.
size_t IndexOfName(const std::string& name, size_t count, const DependencyOrder::Assets& assets) {
  size_t first = 0;
  for (size_t past = count; first < past;) {
    const size_t middle = (first + past) / 2;
    if (assets.name(middle) < name) {
      first = middle + 1;
    } else {
      past = middle;
    }
  }
  return first < count && assets.name(first) == name ? first : count;
}

}  // namespace

DependencyOrder::Item DependencyOrder::Next(const Assets& assets) {
  const auto open = [&](size_t index) {
    states_[index] = State::kOpen;
    open_.push_back({{index, assets.references(index)}});
  };
  if (open_.empty()) {
    while (states_[first_waiting_] != State::kWaiting) ++first_waiting_;
    open(first_waiting_);
  }
  while (open_.back().next_reference < open_.back().item.references.size()) {
    const Reference& reference = open_.back().item.references[open_.back().next_reference++];
    const size_t index = IndexOfName(reference.target, states_.size(), assets);
    if (index == states_.size() || states_[index] == State::kGiven) continue;
    states_[index] == State::kOpen ? NoteCycle(index, assets) : open(index);
  }
  Item item = std::move(open_.back().item);
  open_.pop_back();
  states_[item.index] = State::kGiven;
  ++given_;
  return item;
}

void DependencyOrder::NoteCycle(size_t first, const Assets& assets) {
  if (!acyclic_) return;
  constexpr int kMostNamed = 8;
  auto step = std::ranges::find(open_, first, [](const Open& open) { return open.item.index; });
  const std::string& field = step->item.references[step->next_reference - 1].field;
  std::string through;
  for (int named = 0; ++step != open_.end() && named < kMostNamed; ++named)
    through += (named == 0 ? ", through " : ", ") + Quoted(assets.name(step->item.index));
  acyclic_ =
      Fail(ErrorCode::kFailedPrecondition,
           "{}: {}: leads back to this asset{}{}; references may not form a cycle",
           AssetLabel(assets.name(first)), field, through, step != open_.end() ? " and more" : "");
}

}  // namespace curvecast
