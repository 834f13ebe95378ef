#include "curvecast/core/world/edit/point_details.h"

#include <algorithm>

#include "curvecast/core/edit/spline_drafts.h"

namespace curvecast {
namespace {

// The roll, a width or a channel.
struct Detail {
  enum class Field { kRoll, kWidthLeft, kWidthRight, kChannel };

  [[nodiscard]] std::optional<double> Of(const v1::SplinePoint& point) const {
    const auto given = [](bool has, double value) {
      return has ? std::optional(value) : std::nullopt;
    };
    if (field == Field::kRoll) return given(point.has_roll(), point.roll());
    if (field == Field::kWidthLeft) return given(point.has_width_left(), point.width_left());
    if (field == Field::kWidthRight) return given(point.has_width_right(), point.width_right());
    const auto found = point.channels().find(name);
    return found == point.channels().end() ? std::nullopt : std::optional(found->second);
  }

  void Give(v1::SplinePoint& point, double value) const {
    if (field == Field::kRoll) point.set_roll(value);
    if (field == Field::kWidthLeft) point.set_width_left(value);
    if (field == Field::kWidthRight) point.set_width_right(value);
    if (field == Field::kChannel) (*point.mutable_channels())[name] = value;
  }

  [[nodiscard]] double At(const Path<Vec4>& path, double u) const {
    if (field == Field::kRoll) return path.Roll(u);
    if (field == Field::kWidthLeft) return path.WidthLeft(u);
    if (field == Field::kWidthRight) return path.WidthRight(u);
    return path.Channel(channel, u).value_or(0);
  }

  Field field;
  std::string name;
  size_t channel = 0;
  bool stepped = false;
};

std::vector<Detail> DetailsOf(const v1::Spline& spline, const Path<Vec4>& path) {
  std::vector<Detail> details = {
      {Detail::Field::kRoll}, {Detail::Field::kWidthLeft}, {Detail::Field::kWidthRight}};
  const auto& stepped = spline.stepped_channels();
  for (size_t i = 0; i < path.channels().size(); ++i) {
    const std::string& name = path.channels()[i].name;
    details.push_back(
        {Detail::Field::kChannel, name, i, std::ranges::find(stepped, name) != stepped.end()});
  }
  return details;
}

// `heirs` has the new index of each old point, or -1.
void PassOn(const Detail& detail, const v1::Spline& original, const std::vector<int>& heirs,
            v1::Spline& spline) {
  const auto gives = [&](const v1::SplinePoint& point) { return detail.Of(point).has_value(); };
  // The last deleted point whose value has yet to be passed on.
  const v1::SplinePoint* orphan = nullptr;
  const auto pass_to = [&](int heir) {
    detail.Give(*spline.mutable_points(heir), detail.Of(*orphan).value_or(0));
  };
  const int count = original.points_size();
  // A closed spline goes round once more, to reach the point after its last.
  for (int i = 0; i < (spline.closed() ? 2 * count : count); ++i) {
    const int heir = heirs[i % count];
    if (heir < 0 && gives(original.points(i % count))) orphan = &original.points(i % count);
    if (heir < 0 || orphan == nullptr || !detail.stepped) continue;
    if (!gives(spline.points(heir))) pass_to(heir);
    orphan = nullptr;
  }
  if (orphan != nullptr && std::ranges::none_of(spline.points(), gives)) pass_to(0);
}

}  // namespace

void CarryDetails(const v1::Spline& original, const Path<Vec4>& before, const SplineEdit& edit,
                  const Path<Vec4>& after, const PlaceMatch& places, v1::Spline& spline) {
  const int count = spline.points_size();
  std::vector<int> heirs(original.points_size(), -1);
  for (int i = 0; i < count; ++i) {
    if (const auto& origin = edit.origins[i]) heirs[*origin] = i;
  }
  const auto stride = static_cast<int>(internal::StrideOf(edit.spec.kind));
  for (const Detail& detail : DetailsOf(original, before)) {
    PassOn(detail, original, heirs, spline);
    if (!edit.added) continue;
    const auto added = static_cast<int>(*edit.added);
    const auto beside = [&](int side) {
      return detail.Of(spline.points((added + side * stride + count) % count));
    };
    std::optional<double> value;
    if (!spline.closed() && (added == 0 || added + 1 == count)) {
      value = beside(added == 0 ? 1 : -1);
    } else if (!detail.stepped && beside(-1) && beside(1)) {
      // Beside a point that gives none, giving none leaves the profile as it was.
      const double distance = places.Before(after.spline().DistanceAt(after.UOfPoint(added)));
      value = detail.At(before, before.spline().UAt(distance));
    }
    if (value) detail.Give(*spline.mutable_points(added), *value);
  }
}

}  // namespace curvecast
