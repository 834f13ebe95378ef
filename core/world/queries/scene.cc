#include "curvecast/core/world/queries/scene.h"

#include <algorithm>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/playback/instances.h"
#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// Sorts samples into the groups of a response.
class Grouper {
 public:
  Grouper(ColumnSet wanted, const v1::SampleSceneRequest& request, const Limits& limits,
          v1::SampleSceneResponse& response)
      : wanted_(wanted), request_(request), limits_(limits), response_(response) {
    for (v1::SampleGroup& group : *response.mutable_groups()) shared_.push_back(&group);
  }

  // Adds a sample, and returns the group that it went to.
  Result<v1::SampleGroup*> Add(const Playback& playback) {
    const TimedAsset& asset = *playback.asset;
    Sampling sampling{.columns = wanted_ & asset.columns(), .world = request_.world()};
    const bool is_sequence = asset.as_sequence() != nullptr;
    if (is_sequence && (request_.all_columns() || request_.columns().empty()))
      sampling.columns = asset.usual_columns();
    const size_t samples = asset.SamplesInRow(sampling);
    if (auto ok = CheckSampleCount(total_ + samples, limits_); !ok) return Forward(ok, "nodes");
    total_ += samples;
    internal::Spend(10);
    internal::Hold(2 * sampling.columns.BytesOf(samples, is_sequence ? 3 : asset.dimensions()));
    v1::SampleGroup& group = GroupFor(asset);
    if (auto ok = playback.AppendTo(sampling, *group.mutable_samples()); !ok) {
      if (group.samples().count() == 0) response_.mutable_groups()->RemoveLast();
      return Forward(ok);
    }
    if (!is_sequence && group.samples().count() == 1) shared_.push_back(&group);
    if (request_.with_phases()) group.add_phase_ms(playback.head.phase_ms);
    return &group;
  }

 private:
  v1::SampleGroup& GroupFor(const TimedAsset& asset) {
    const auto dimensions = static_cast<uint32_t>(asset.dimensions());
    for (v1::SampleGroup* group : shared_) {
      if (group->samples().dimensions() == dimensions && group->kind() == asset.kind())
        return *group;
    }
    internal::Hold(sizeof(v1::SampleGroup) + sizeof(v1::Samples));
    v1::SampleGroup& group = *response_.add_groups();
    group.set_kind(asset.kind());
    group.mutable_samples()->set_dimensions(dimensions);
    return group;
  }

  ColumnSet wanted_;
  const v1::SampleSceneRequest& request_;
  const Limits& limits_;
  v1::SampleSceneResponse& response_;
  // The groups that more samples may join.
  std::vector<v1::SampleGroup*> shared_;
  size_t total_ = 0;
};

Result<ColumnSet> Wanted(const v1::SampleSceneRequest& request) {
  if (request.all_columns()) return ColumnSet::All();
  if (request.columns().empty()) return ColumnSet{v1::Samples::VALUE};
  ColumnSet wanted;
  for (const int number : request.columns()) {
    if (number == 0 || !v1::Samples::Column_IsValid(number))
      return InvalidArgument("columns: unknown value {}", number);
    wanted.Add(static_cast<Column>(number));
  }
  return wanted;
}

template <BuiltInPoint T>
void FillGroup(const Roster<T>& roster, const RosterStates& states, const Scene& scene,
               ColumnSet wanted, bool with_names, v1::SampleGroup& group) {
  using v1::Samples;
  const std::vector<std::string>& names = roster.names();
  internal::Hold(wanted.BytesOf(names.size(), kDimensions<T>));
  group.set_kind("mover");
  if (with_names) group.mutable_names()->Add(names.begin(), names.end());
  Samples& samples = *group.mutable_samples();
  samples.set_dimensions(kDimensions<T>);
  samples.set_count(names.size());
  const auto rows = [&](Column column) { return wanted.Has(column) ? names.size() : 0; };
  const size_t headings = kDimensions<T> == 2 ? rows(Samples::HEADING) : 0;
  roster.Sample(scene, states,
                {Allocate<T>(*samples.mutable_value(), rows(Samples::VALUE)),
                 Allocate<T>(*samples.mutable_velocity(), rows(Samples::VELOCITY)),
                 Allocate<T>(*samples.mutable_direction(), rows(Samples::DIRECTION)),
                 Allocate<double>(*samples.mutable_heading(), headings),
                 Allocate<double>(*samples.mutable_distance(), rows(Samples::DISTANCE))});
}

// A roster's names lie side by side, so they are much quicker to go through than the entries.
size_t BytesOfNames(const PrefixRosters& found) {
  size_t bytes = 2 * sizeof(std::string) * found.movers.size();
  const auto add = [&](const std::vector<std::string>& names) {
    for (const std::string& name : names) bytes += name.size();
  };
  std::apply([&](const auto&... rosters) { (add(rosters.names()), ...); }, found.rosters);
  return bytes;
}

// Adds the groups of all the movers at once. If it cannot, it adds none and returns false.
bool AddTogether(const PrefixRosters& found, const History& history, const Scene& scene,
                 ColumnSet wanted, bool with_names, v1::SampleSceneResponse& response) {
  using v1::Samples;
  constexpr ColumnSet kOfRosters = {Samples::VALUE, Samples::VELOCITY, Samples::DIRECTION,
                                    Samples::HEADING, Samples::DISTANCE};
  if (!found.complete || (wanted & kOfRosters) != wanted) return false;
  const auto states = found.StatesIn(history, scene);
  if (!states) return false;
  for (const int dimensions : found.dimensions) {
    const auto fill = [&]<typename T>(const Roster<T>& roster) {
      if (kDimensions<T> != dimensions) return;
      FillGroup(roster, (**states)[dimensions - 1], scene, wanted, with_names,
                *response.add_groups());
    };
    std::apply([&](const auto&... rosters) { (fill(rosters), ...); }, found.rosters);
  }
  return true;
}

}  // namespace

Result<> SampleSceneInto(const History& history, const v1::SampleSceneRequest& request,
                         const Limits& limits, RosterCache* rosters,
                         v1::SampleSceneResponse& response) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  const auto wanted = Wanted(request);
  if (!wanted) return Forward(wanted);
  const auto scene = history.SceneAt(request.moment());
  if (!scene) return Forward(scene);
  if (auto ok = scene->CheckClock(); !ok) return Forward(ok);
  std::shared_ptr<const PrefixRosters> found;
  if (request.has_prefix()) {
    found = rosters != nullptr ? rosters->Find(scene->content, request.prefix())
                               : std::make_shared<PrefixRosters>(scene->content, request.prefix());
  }
  std::span<const Entry* const> movers;
  if (found) movers = found->movers;
  if (auto ok = CheckSampleCount(movers.size() + request.instances_size(), limits); !ok)
    return Forward(ok);

  *response.mutable_stamp() = history.StampFor(*scene->content, request.moment());
  const bool with_names =
      !request.has_known_revision() || request.known_revision() != scene->content->revision();
  if (found && with_names) internal::Hold(BytesOfNames(*found));
  if (found && !request.with_phases() &&
      AddTogether(*found, history, *scene, *wanted, with_names, response))
    movers = {};
  if (auto ok = history.PrepareStates(*scene, movers); !ok) return Forward(ok);
  Grouper grouper(*wanted, request, limits, response);
  const auto add = [&](const Playback& playback) { return grouper.Add(playback); };
  const auto report = [&](const Error& error) {
    v1::SceneProblem* problem = response.add_problems();
    *problem->mutable_problem() = ToProblem(error);
    return problem;
  };
  for (const Entry* entry : movers) {
    const auto group =
        Target::Of(*entry)
            .and_then([&](const Target& mover) { return Playback::Of(history, *scene, mover); })
            .and_then(add);
    if (!group) report(group.error())->set_name(entry->key());
    if (group && with_names) (*group)->add_names(entry->key());
  }
  ItemBudget budget(limits);
  InstancePlayer player(history);
  for (int i = 0; i < request.instances_size(); ++i) {
    const v1::Instance& instance = request.instances(i);
    const auto subject = Subject::Find(*scene->content, instance.target());
    if (auto ok = budget.Spend(subject ? subject->compiled_items() : 0); !ok) return Forward(ok);
    const auto group = subject.and_then([&](const Subject& played) {
      return player.Play(*scene, played.target(), instance).and_then(add);
    });
    if (auto ok = budget.Spend(player.TakeWork()); !ok) return Forward(ok);
    group ? (*group)->add_instances(i) : report(group.error())->set_instance(i);
  }
  return {};
}

}  // namespace curvecast
