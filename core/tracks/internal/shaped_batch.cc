// Batches of a track that has eased or weighted pieces, or is one of rotations.

#include <algorithm>

#include "curvecast/core/tracks/internal/shaped_lanes.h"
#include "curvecast/core/tracks/track.h"

namespace curvecast::internal {

template <BuiltInPoint T>
void SampleShaped(std::span<const Piece<T>> pieces, const Weights* weights,
                  const BucketIndex& index, Wrap wrap, std::span<const double> times_ms,
                  T* values) {
  constexpr size_t kMost = ShapedBlock::kMost;
  const BucketIndex::View keys = index.view();
  ShapedBlock block;
  ShapedBlock::Row folded_ms;
  std::array<const Piece<T>*, kMost> found;
  for (size_t first = 0; first < times_ms.size(); first += kMost) {
    const size_t count = std::min(kMost, times_ms.size() - first);
    FoldAll(wrap, times_ms.subspan(first, count), pieces.front().start_ms, pieces.back().start_ms,
            folded_ms.data());
    block.Clear();
    for (size_t i = 0; i < count; ++i) {
      const size_t key = keys.Find(folded_ms[i]);
      found[i] = &pieces[key];
      block.Set(i, pieces[key], weights[key], folded_ms[i]);
    }
    block.size = count;
    FindProgress(block);

    T* const out = values + first;
    if constexpr (std::same_as<T, Vec4>) {
      if (pieces.front().rotation) {
        std::array<RotationRow, kMost> rows;
        for (size_t i = 0; i < count; ++i) {
          rows[i] = {found[i], block.fraction[i], block.progress[i], out + i};
        }
        FindRotations(rows.data(), count);
        continue;
      }
    }
    for (size_t i = 0; i < count; ++i) {
      out[i] = block.fraction[i] == 0 ? found[i]->value : found[i]->AtProgress(block.progress[i]);
    }
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define CURVECAST_INSTANTIATE(T)                                                                  \
  template void SampleShaped(std::span<const Piece<T>>, const Weights*, const BucketIndex&, Wrap, \
                             std::span<const double>, T*);
// NOLINTEND(bugprone-macro-parentheses)
CURVECAST_INSTANTIATE(double)
CURVECAST_INSTANTIATE(Vec2)
CURVECAST_INSTANTIATE(Vec3)
CURVECAST_INSTANTIATE(Vec4)
#undef CURVECAST_INSTANTIATE

}  // namespace curvecast::internal
