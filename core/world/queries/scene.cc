#include "curvecast/core/world/queries/scene.h"

#include <algorithm>
#include <vector>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/playback.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// Sorts samples into the groups of a response.
class Grouper {
 public:
  Grouper(ColumnSet wanted, double server_ms, v1::SampleSceneResponse& response)
      : wanted_(wanted), server_ms_(server_ms), response_(response) {}

  // Adds a sample, and returns the group that it went to.
  Result<v1::SampleGroup*> Add(const Playback& playback) {
    const auto reading = playback.At(server_ms_);
    if (!reading) return Forward(reading);
    const TimedAsset& asset = playback.asset();
    v1::SampleGroup& group = GroupFor(asset);
    v1::Samples& samples = *group.mutable_samples();
    AppendReading(*reading, ReadClock(playback.clock(), server_ms_), asset.dimensions(),
                  wanted_ & asset.columns(), samples);
    samples.set_count(samples.count() + 1);
    return &group;
  }

 private:
  v1::SampleGroup& GroupFor(const TimedAsset& asset) {
    const auto dimensions = static_cast<uint32_t>(asset.dimensions());
    for (v1::SampleGroup& group : *response_.mutable_groups()) {
      if (group.samples().dimensions() == dimensions && group.kind() == asset.kind()) return group;
    }
    v1::SampleGroup& group = *response_.add_groups();
    group.set_kind(asset.kind());
    group.mutable_samples()->set_dimensions(dimensions);
    return group;
  }

  ColumnSet wanted_;
  double server_ms_;
  v1::SampleSceneResponse& response_;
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

}  // namespace

Result<v1::SampleSceneResponse> SampleScene(const History& history,
                                            const v1::SampleSceneRequest& request,
                                            const Limits& limits) {
  const auto wanted = Wanted(request);
  if (!wanted) return Forward(wanted);
  const auto scene = history.SceneAt(request.moment());
  if (!scene) return Forward(scene);
  std::vector<const Entry*> movers;
  if (request.has_prefix()) {
    scene->content->ForEach(request.prefix(), [&](const EntryPtr& entry) {
      if (entry->spec().has_mover()) movers.push_back(entry.get());
      return true;
    });
  }
  if (auto ok = CheckSampleCount(movers.size() + request.instances_size(), limits); !ok)
    return Forward(ok);

  v1::SampleSceneResponse response;
  *response.mutable_stamp() = history.StampFor(*scene->content, request.moment());
  Grouper grouper(*wanted, scene->server_ms, response);
  const auto add = [&](const Playback& playback) { return grouper.Add(playback); };
  const auto report = [&](const Error& error) {
    v1::SceneProblem* problem = response.add_problems();
    *problem->mutable_problem() = ToProblem(error);
    return problem;
  };
  for (const Entry* entry : movers) {
    const auto group =
        entry->Usable()
            .and_then([&] {
              return Playback::Of(*scene, entry->spec(), **entry->Compiled(), entry->state());
            })
            .and_then(add);
    group ? (*group)->add_names(entry->key()) : report(group.error())->set_name(entry->key());
  }
  for (int i = 0; i < request.instances_size(); ++i) {
    const v1::Instance& instance = request.instances(i);
    const auto group =
        Subject::Find(*scene->content, instance.target()).and_then([&](const Subject& subject) {
          return Playback::Of(*scene, subject.spec(), subject.asset(), instance).and_then(add);
        });
    group ? (*group)->add_instances(i) : report(group.error())->set_instance(i);
  }
  return response;
}

}  // namespace curvecast
