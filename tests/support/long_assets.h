#pragma once

// Assets with long lists, and seeded edits of them.

#include <cmath>
#include <random>
#include <string>

#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {

// Point `i` is at x = 10 i.
inline v1::Asset LongSpline(const std::string& name, int points) {
  v1::Asset asset;
  asset.set_name(name);
  for (int i = 0; i < points; ++i) {
    v1::SplinePoint& point = *asset.mutable_spline()->add_points();
    for (const double number : {10.0 * i, 7 * std::sin(i), 3 * std::cos(0.3 * i)})
      point.add_position(number);
    if (i % 50 != 0) continue;
    (*point.mutable_channels())["grip"] = i;
    (*point.mutable_channels())["limit"] = 5;
  }
  return asset;
}

// Its value is the time, up to `keys` - 1 milliseconds.
inline v1::Asset LongTrack(const std::string& name, int keys) {
  v1::Asset asset;
  asset.set_name(name);
  for (int i = 0; i < keys; ++i) {
    v1::Key& key = *asset.mutable_track()->add_keys();
    key.set_time_ms(i);
    key.add_value(i);
  }
  return asset;
}

inline v1::Asset WithPointMoved(v1::Asset spline, int point, double y) {
  spline.mutable_spline()->mutable_points(point)->set_position(1, y);
  return spline;
}

// Makes edits that keep a LongSpline or a LongTrack valid. Its first item is left alone.
class ListEditor {
 public:
  explicit ListEditor(unsigned seed) : random_(seed) {}

  int Below(int count) { return static_cast<int>(random_() % count); }

  void Edit(v1::Asset& asset) {
    if (Below(8) == 0) (*asset.mutable_labels())["take"] = std::to_string(Below(1000));
    if (asset.has_spline() && Below(10) == 0) asset.mutable_spline()->set_alpha(Below(3) / 2.0);
    if (asset.has_spline() && Below(10) == 0) asset.mutable_spline()->set_closed(Below(2) == 0);
    for (int left = 1 + Below(3); left > 0; --left) {
      if (asset.has_spline()) EditList(*asset.mutable_spline()->mutable_points());
      if (asset.has_track()) EditList(*asset.mutable_track()->mutable_keys());
    }
  }

 private:
  double Number() { return Below(20) == 0 ? -0.0 : Below(100'000) / 1e3; }

  void Alter(v1::Key& key) { key.set_value(0, Number()); }
  void Alter(v1::SplinePoint& point) {
    const int what = Below(8);
    if (what == 0) return point.set_roll(Number());
    if (what == 1) (*point.mutable_channels())["grip"] = Number();
    if (what > 1) point.set_position(1, Number());
  }

  template <typename Item>
  void EditList(google::protobuf::RepeatedPtrField<Item>& list) {
    const int size = list.size();
    const int at = Below(6) == 0 ? size - 1 : 1 + Below(size - 1);
    const int count = std::min(size - at, Below(12) == 0 ? 1 + Below(200) : 1 + Below(2));
    const int what = Below(4);
    if (what == 0 && size - count > 200) return list.DeleteSubrange(at, count);
    for (int i = at; i < at + count; ++i) {
      if (what == 1) {
        Item added = list[i];
        Alter(added);
        list.Add(std::move(added));
        std::rotate(list.pointer_begin() + i + 1, list.pointer_end() - 1, list.pointer_end());
        if constexpr (std::is_same_v<Item, v1::Key>) {
          const double next_ms =
              i + 2 < list.size() ? list[i + 2].time_ms() : list[i].time_ms() + 2;
          list[i + 1].set_time_ms(list[i].time_ms() + (next_ms - list[i].time_ms()) / 64);
        }
      } else {
        Alter(list[i]);
      }
    }
  }

  std::mt19937 random_;
};

}  // namespace curvecast
