#include <algorithm>

#include "curvecast/core/edit/key_values.h"
#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast {
namespace {

// Sets the weights of one kHermite interval in place of those of `run`, which are all kHermite and
// last. If they were split from one, the handles at a key are as long as the shares that the
// intervals on their sides had of its parameter.
void MergeWeights(std::span<const Key<Vec4>> run, Key<Vec4>& from, Key<Vec4>& to) {
  const auto is_plain = [](const Key<Vec4>& a, const Key<Vec4>& b) {
    return a.out_weight == kPlainWeight && b.in_weight == kPlainWeight;
  };
  const auto length_ms = [&](size_t i) { return run[i + 1].time_ms - run[i].time_ms; };
  bool are_plain = is_plain(run[0], run[1]);
  double share = 1;
  double sum = 1;
  for (size_t i = 1; i + 1 < run.size(); ++i) {
    are_plain = are_plain && is_plain(run[i], run[i + 1]);
    share *= (run[i].out_weight * length_ms(i)) / (run[i].in_weight * length_ms(i - 1));
    sum += share;
  }
  const double whole_ms = to.time_ms - from.time_ms;
  const double leaving = from.out_weight * length_ms(0) * sum / whole_ms;
  const double arriving = to.in_weight * length_ms(run.size() - 2) * (sum / share) / whole_ms;
  if (are_plain || !(leaving <= 1 + 1e-9 && arriving <= 1 + 1e-9)) return;
  from.out_weight = std::min(leaving, 1.0);
  to.in_weight = std::min(arriving, 1.0);
}

// Readies the kHermite key `first` to lead to the key `last`, once those between have gone.
void BridgeKeys(EditedTrack& track, size_t first, size_t last) {
  Keys& keys = track.keys;
  bool are_hermite = true;
  for (size_t i = first; i < last; ++i)
    are_hermite =
        are_hermite && keys[i].interp == Interp::kHermite && internal::Lasts<Vec4>(keys, i);
  if (are_hermite)
    return MergeWeights(std::span(keys).subspan(first, last - first + 1), keys[first], keys[last]);

  // A kHermite rotation takes signs as they are, where the keys between took the short way.
  const bool rotation = track.options.rotation;
  if (rotation && internal::HaveOppositeSigns(keys[first].value, keys[last].value))
    internal::NegateFrom(keys, last);
  if (keys[last - 1].interp == Interp::kHermite) return;
  const auto piece = internal::MakePiece<Vec4>(keys, last - 1, track.options);
  const bool is_negated =
      rotation && Dot(internal::ValueAt(piece, nullptr, 1), keys[last].value) < 0;
  keys[last].in_slope =
      internal::RateAt(piece, nullptr, 1) / piece.length_ms * (is_negated ? -1 : 1);
  keys[last].in_weight = kPlainWeight;
}

}  // namespace

Result<> DeleteKeys(EditedTrack& track, std::span<const size_t> indices) {
  Keys& keys = track.keys;
  if (indices.empty()) return InvalidArgument("indices: must not be empty");
  std::vector<bool> doomed(keys.size());
  for (const size_t index : indices) {
    if (index >= keys.size())
      return InvalidArgument("indices: must be below {}, got {}", keys.size(), index);
    doomed[index] = true;
  }
  std::vector<size_t> kept;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!doomed[i]) kept.push_back(i);
  }
  if (kept.empty()) return InvalidArgument("a track needs at least one key");

  for (size_t i = 0; i + 1 < kept.size(); ++i) {
    if (kept[i + 1] > kept[i] + 1 && keys[kept[i]].interp == Interp::kHermite)
      BridgeKeys(track, kept[i], kept[i + 1]);
  }
  for (size_t i = 0; i < kept.size(); ++i) keys[i] = keys[kept[i]];
  keys.resize(kept.size());
  for (double& marker_ms : track.markers_ms)
    marker_ms = std::clamp(marker_ms, keys.front().time_ms, keys.back().time_ms);
  return {};
}

}  // namespace curvecast
