#include "curvecast/client/formats/import/aseprite/tag_playback.h"

#include <algorithm>

namespace curvecast {
namespace {

class TagPlayer {
 public:
  explicit TagPlayer(size_t& budget) : budget_(budget) {}

  std::vector<PlayedTag> Inside(const PlayedTag& tag, std::span<const PlayedTag> others) {
    std::vector<PlayedTag> inside;
    if (!Spend(others.size() / kComparisonsOfFrame)) return inside;
    for (const PlayedTag& other : others) {
      // Two tags of one range are two ways to play it, and neither is inside the other.
      if (other.IsSpecial() && other.from >= tag.from && other.to <= tag.to &&
          other.to - other.from < tag.to - tag.from) {
        inside.push_back(other);
      }
    }
    // The widest that holds a frame is the one to enter there.
    std::stable_sort(inside.begin(), inside.end(), [](const PlayedTag& a, const PlayedTag& b) {
      return a.to - a.from > b.to - b.from;
    });
    return inside;
  }

  // `step` is the direction of the tag around it. With `is_cycle`, the last pass stops short of the
  // frame with which the first begins.
  void Play(const PlayedTag& tag, std::span<const PlayedTag> inside, int step, int passes,
            bool is_cycle = false) {
    if (++depth_ > kMostNesting) budget_ = 0;
    if (tag.is_reversed) step = -step;
    for (int pass = 0; pass < passes && Spend(1); ++pass) {
      const bool has_turned = tag.is_ping_pong && pass > 0 && tag.to > tag.from;
      if (has_turned) step = -step;
      const int first = (step > 0 ? tag.from : tag.to) + (has_turned ? step : 0);
      const int last = (step > 0 ? tag.to : tag.from) - (has_turned && is_cycle ? step : 0);
      Run(first, last, step, inside);
    }
    --depth_;
  }

  std::vector<int> frames;

 private:
  static constexpr size_t kComparisonsOfFrame = 64;
  static constexpr int kMostNesting = 64;

  bool Spend(size_t work) {
    budget_ -= std::min(work, budget_);
    return budget_ > 0;
  }

  void Run(int first, int last, int step, std::span<const PlayedTag> inside) {
    for (int frame = first; (last - frame) * step >= 0; frame += step) {
      if (!Spend(1 + inside.size() / kComparisonsOfFrame)) return;
      const auto child = std::find_if(inside.begin(), inside.end(), [&](const PlayedTag& tag) {
        return frame >= tag.from && frame <= tag.to;
      });
      if (child == inside.end()) {
        frames.push_back(frame);
        continue;
      }
      const int cycle = child->is_ping_pong ? 2 : 1;
      Play(*child, Inside(*child, inside), step, child->passes > 0 ? child->passes : cycle);
      frame = step > 0 ? child->to : child->from;
    }
  }

  size_t& budget_;
  int depth_ = 0;
};

}  // namespace

Result<TagFramesInOrder> PlayTag(const PlayedTag& tag, std::span<const PlayedTag> others,
                                 size_t& budget) {
  TagPlayer player(budget);
  const std::vector<PlayedTag> inside = player.Inside(tag, others);
  v1::Wrap::Mode wrap = tag.passes > 0 ? v1::Wrap::CLAMP : v1::Wrap::LOOP;
  const bool swings = tag.passes == 0 && tag.is_ping_pong;
  if (swings && !inside.empty()) {
    // An inner tag's way back need not be its way out, reversed.
    player.Play(tag, inside, 1, 2, /*is_cycle=*/true);
  } else {
    if (swings) wrap = v1::Wrap::PING_PONG;
    player.Play(tag, inside, 1, std::max(1, tag.passes));
  }
  if (budget == 0) return InvalidArgument("repeats and inner tags make too many frames");
  return TagFramesInOrder{std::move(player.frames), wrap};
}

}  // namespace curvecast
