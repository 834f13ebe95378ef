// All the movers under a prefix, sampled into the caller's arrays.

#include <vector>

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/columns.h"
#include "curvecast/client/c/value_sampler.h"
#include "curvecast/client/c/viewpoint.h"

namespace curvecast::c {
namespace {

class Movers : public Object {
 public:
  static constexpr HandleKind kKind = HandleKind::kMovers;

  Movers(std::string prefix, int dimensions)
      : prefix_(std::move(prefix)), dimensions_(dimensions) {}

  Result<> Sample(const Viewpoint& view, const curvecast_columns* out, curvecast_rows& rows) {
    if (auto bound = epoch_ == view.epoch ? Result<>() : Bind(view); !bound) return bound;
    const size_t count = names_.size();
    rows = {static_cast<uint32_t>(count), version_};
    if (auto ok = CheckColumns(out, count); !ok) return ok;
    if (out->dimensions != dimensions_) {
      return InvalidArgument("dimensions: must be {} for these movers, got {}", dimensions_,
                             out->dimensions);
    }
    if (out->type == CURVECAST_DOUBLES) {
      Fill(view.scene, *out);
      return {};
    }

    using Array = void* curvecast_columns::*;
    const std::pair<Array, size_t> arrays[] = {{&curvecast_columns::position, dimensions_},
                                               {&curvecast_columns::velocity, dimensions_},
                                               {&curvecast_columns::direction, dimensions_},
                                               {&curvecast_columns::heading, 1},
                                               {&curvecast_columns::orientation, 4},
                                               {&curvecast_columns::distance, 1},
                                               {&curvecast_columns::travelled, 1}};
    curvecast_columns doubles = *out;
    for (size_t i = 0; i < std::size(arrays); ++i) {
      if (out->*arrays[i].first == nullptr) continue;
      unrounded_[i].resize(count * arrays[i].second);
      doubles.*arrays[i].first = unrounded_[i].data();
    }
    Fill(view.scene, doubles);
    for (size_t i = 0; i < std::size(arrays); ++i)
      PutNumbers(out->type, out->*arrays[i].first, 0, unrounded_[i]);
    return {};
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  // Makes the roster of the content's movers, and returns its names.
  virtual const std::vector<std::string>& Enrol(std::span<const Entry* const> movers) = 0;
  virtual Result<> UpdateStates(const Viewpoint& view, bool enrolled) = 0;
  virtual void Fill(const Scene& scene, const curvecast_columns& doubles) const = 0;

  Result<> Bind(const Viewpoint& view) {
    epoch_ = 0;
    const bool enrols = content_.lock() != view.scene.content;
    if (enrols) {
      content_.reset();
      const std::vector<std::string>& names = Enrol(MoversUnder(*view.scene.content, prefix_));
      if (names != names_) {
        names_ = names;
        ++version_;
      }
    }
    if (auto ok = UpdateStates(view, enrols); !ok) return ok;
    content_ = view.scene.content;
    epoch_ = view.epoch;
    return {};
  }

  const std::string prefix_;
  const int dimensions_;
  uint64_t epoch_ = 0;
  // What the roster was made from. This does not keep a revision's assets in memory.
  std::weak_ptr<const Snapshot> content_;
  std::vector<std::string> names_;
  uint32_t version_ = 0;
  // Where columns of floats are worked out.
  std::vector<double> unrounded_[7];
};

template <BuiltInPoint T>
class MoversOf final : public Movers {
 public:
  explicit MoversOf(std::string prefix) : Movers(std::move(prefix), kDimensions<T>) {}

 private:
  const std::vector<std::string>& Enrol(std::span<const Entry* const> movers) override {
    states_ = {};
    return roster_.emplace(movers).names();
  }

  Result<> UpdateStates(const Viewpoint& view, bool enrolled) override {
    if (!enrolled && roster_->IsCurrent(view.scene, states_)) return {};
    return roster_->Update(view.history, view.scene, states_);
  }

  void Fill(const Scene& scene, const curvecast_columns& doubles) const override {
    const auto column = [&]<typename Item>(void* array, Item) {
      return std::span(static_cast<Item*>(array), array != nullptr ? names().size() : 0);
    };
    roster_->Sample(scene, states_,
                    {column(doubles.position, T{}), column(doubles.velocity, T{}),
                     column(doubles.direction, T{}), column(doubles.heading, 0.0),
                     column(doubles.distance, 0.0), column(doubles.orientation, Quaternion{}),
                     column(doubles.done, uint8_t{}), column(doubles.travelled, 0.0)});
  }

  std::optional<Roster<T>> roster_;
  RosterStates states_;
};

}  // namespace
}  // namespace curvecast::c

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_create_movers(const char* prefix, int32_t dimensions,
                                         curvecast_movers* movers) {
  return Guarded([&]() -> Result<> {
    if (movers == nullptr) return IsNull("movers");
    *movers = {};
    if (prefix == nullptr) return IsNull("prefix");
    if (auto ok = CheckPrefix(prefix); !ok) return ok;
    if (dimensions < 1 || dimensions > 4)
      return InvalidArgument("dimensions: must be from 1 to 4, got {}", dimensions);
    const auto make = [&]<typename T>(T) -> std::unique_ptr<Movers> {
      return std::make_unique<MoversOf<T>>(prefix);
    };
    return Adopt(WithDimensions(dimensions, make), movers->id);
  });
}

curvecast_status curvecast_sample_movers(curvecast_view view, curvecast_movers movers,
                                         const curvecast_columns* out, curvecast_rows* rows) {
  return Guarded([&]() -> Result<> {
    if (rows == nullptr) return IsNull("rows");
    *rows = {};
    const auto shown = FindShown(view.id);
    if (!shown) return Forward(shown);
    auto* found = Find<Movers>(movers.id);
    if (found == nullptr) return BadHandle("movers", movers.id);
    return found->Sample(**shown, out, *rows);
  });
}

curvecast_status curvecast_get_mover_name(curvecast_movers movers, uint32_t row,
                                          const char** name) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<Movers>(movers.id);
    if (found == nullptr) return BadHandle("movers", movers.id);
    if (name == nullptr) return IsNull("name");
    if (row >= found->names().size()) {
      return Fail(ErrorCode::kOutOfRange, "row: must be less than {}, got {}",
                  found->names().size(), row);
    }
    *name = found->names()[row].c_str();
    return {};
  });
}
