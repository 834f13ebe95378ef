// Watchers that ask for patches end up with what the others have.

#include <gmock/gmock.h>

#include <map>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/server/catalog/watch.h"
#include "curvecast/server/store/location.h"
#include "curvecast/tests/server/store/place.h"
#include "curvecast/tests/support/long_assets.h"

namespace curvecast {
namespace {

class PatchedWatch : public testing::TestWithParam<std::string> {
 protected:
  using Messages = std::vector<v1::WatchResponse>;

  // Only the newest revision or two stay in memory.
  std::unique_ptr<Catalog> Open() {
    return Must(
        Catalog::Open(Must(OpenStore(place_.location)), {.default_lead_ms = 0, .recent_ms = 0}));
  }

  static uint64_t Put(Catalog& catalog, const v1::Asset& spec) {
    v1::PublishRequest request;
    *request.add_puts() = spec;
    return Must(catalog.Publish(request)).stamp().revision();
  }

  static v1::Asset CartOn(const std::string& spline) {
    return Parse<v1::Asset>("name: 'level/cart' mover {spline: '" + spline +
                            "' speed: 900 wrap: LOOP}");
  }

  // The messages of a watch of "level" that bring `mirror` up to date. It is not fed them.
  Messages News(const Mirror& mirror, const std::string& fields) {
    Messages messages;
    const auto take = [&](const v1::WatchResponse& message) -> Result<> {
      messages.push_back(message);
      return message.has_settled_ms() ? InvalidArgument("enough") : Result<>();
    };
    auto request = Parse<v1::WatchRequest>("prefixes: 'level' moment {} " + fields);
    if (const auto cursor = mirror.cursor()) *request.mutable_cursor() = *cursor;
    Must(catalog_->CatchUp());
    EXPECT_EQ(ErrorOf(Watch(*catalog_, watchers_, request, "", take, [] { return false; })).message,
              "enough");
    return messages;
  }

  // Returns the names that came as patches.
  std::vector<std::string> Update(Mirror& mirror, const std::string& fields = "patches: true") {
    std::vector<std::string> patched;
    for (const v1::WatchResponse& message : News(mirror, fields)) {
      Must(mirror.Feed(message));
      for (const v1::StoredAsset& put : message.commit().puts()) {
        if (put.has_patch()) patched.push_back(put.spec().name());
      }
    }
    return patched;
  }

  // Every asset that the mirror has, and what each answers.
  std::map<std::string, std::string> Answers(const Mirror& mirror) const {
    const View view = Must(mirror.At(later_ms_));
    std::map<std::string, std::string> answers;
    const v1::ListResponse listed = Must(view.List({}));
    for (const v1::AssetSummary& asset : listed.assets()) {
      v1::GetRequest get;
      get.add_names(asset.name());
      std::string& bytes = answers[asset.name()] = CanonicalBytes(Must(view.Get(get)).assets(0));
      if (asset.kind() == "clock") continue;
      v1::SampleRequest sample;
      v1::SampleQuery& query = *sample.add_queries();
      query.mutable_target()->set_name(asset.name());
      query.set_all_columns(true);
      for (int i = 0; i < 400; ++i) query.add_at(i * (asset.kind() == "track" ? 2.1 : 31.7));
      bytes += CanonicalBytes(Must(view.Sample(sample)).results(0).samples());
      if (asset.kind() != "spline") continue;
      Handle handle(asset.name());
      for (int i = 0; i < 40; ++i) {
        const auto nearest = Must(view.Nearest(handle, Vec3{173.0 * i, 20, 1}));
        bytes += fmt::format(" {} {}", nearest.distance, nearest.gap);
      }
    }
    return answers;
  }

  Place place_{GetParam()};
  std::unique_ptr<Catalog> catalog_ = Open();
  Watchers watchers_;
  const double later_ms_ = catalog_->NowMs() + 1e6;
};

TEST_P(PatchedWatch, SendsAPatchOnlyToOneWhoAsksAndHasTheVersionBefore) {
  const v1::Asset road = LongSpline("lib/road", 2000);
  Put(*catalog_, road);
  Put(*catalog_, LongSpline("lib/lane", 300));
  Put(*catalog_, CartOn("lib/lane"));
  Mirror asks;
  Mirror stock;
  EXPECT_THAT(Update(asks), testing::IsEmpty());
  Update(stock, "");

  v1::PublishRequest coming_into_scope;
  *coming_into_scope.add_puts() = WithPointMoved(road, 7, 50);
  *coming_into_scope.add_puts() = CartOn("lib/road");
  Must(catalog_->Publish(coming_into_scope));
  EXPECT_THAT(Update(asks), testing::IsEmpty());

  Put(*catalog_, WithPointMoved(road, 7, 60));
  EXPECT_LT(News(asks, "patches: true").at(0).ByteSizeLong(), 300);
  EXPECT_THAT(Update(asks), testing::ElementsAre("lib/road"));
  EXPECT_THAT(Update(stock, ""), testing::IsEmpty());
  EXPECT_EQ(Answers(asks), Answers(stock));
}

TEST_P(PatchedWatch, AMirrorThatLacksTheBaseStaysAsItWas) {
  const v1::Asset road = LongSpline("level/road", 300);
  Put(*catalog_, road);
  Mirror mirror;
  Update(mirror);
  const auto before = Answers(mirror);
  Put(*catalog_, WithPointMoved(road, 7, 50));
  v1::WatchResponse message = News(mirror, "patches: true").at(0);
  v1::Pack pack;
  *pack.mutable_snapshot() = message.commit();
  EXPECT_EQ(ErrorOf(mirror.Load(pack)).code, ErrorCode::kDataLoss);
  message.set_snapshot(true);
  EXPECT_EQ(ErrorOf(mirror.Feed(message)).code, ErrorCode::kDataLoss);
  message.set_snapshot(false);
  message.mutable_commit()->mutable_puts(0)->mutable_patch()->set_base_revision(99);
  EXPECT_EQ(ErrorOf(mirror.Feed(message)).code, ErrorCode::kDataLoss);
  EXPECT_EQ(Answers(mirror), before);
}

TEST_P(PatchedWatch, ARelayPassesOnAPatchThatIsHalfTaken) {
  const v1::Asset road = LongSpline("level/road", 9000);
  Put(*catalog_, road);
  Mirror relay;
  Update(relay);
  Put(*catalog_, WithPointMoved(road, 7, 50));
  for (const v1::WatchResponse& message : News(relay, "patches: true")) relay.Queue(message);
  Mirror fresh;
  Update(fresh);
  for (int slice = 0; slice < 4; ++slice) {
    Mirror player;
    Must(relay.Relay([&](const v1::WatchResponse& message) { return player.Feed(message); }));
    EXPECT_EQ(Answers(player), Answers(fresh)) << slice;
    Must(relay.Work());
  }
}

TEST_P(PatchedWatch, KeepsTheBitsOfAFreshReplicaThroughSeededEdits) {
  using Specs = std::map<std::string, v1::Asset>;
  v1::Asset spur = LongSpline("level/spur", 300);
  *spur.mutable_spline()->mutable_points(0) =
      Parse<v1::SplinePoint>("on {spline: 'level/road' distance: 1500}");
  v1::Asset draft = LongSpline("ann/level/road", 400);
  draft.set_overlay("ann");
  std::map<uint64_t, Specs> history;
  Specs specs;
  const auto put = [&](Catalog& node, const v1::Asset& spec) {
    specs[spec.name()] = spec;
    history[Put(node, spec)] = specs;
  };
  const v1::Asset edited[] = {LongSpline("level/road", 600), LongTrack("level/door", 800),
                              LongSpline("lib/lane", 300), spur, draft};
  for (const v1::Asset& spec : edited) put(*catalog_, spec);
  put(*catalog_, CartOn("level/road"));
  history.erase(history.begin(), --history.end());

  struct Follower {
    std::string fields;
    std::string overlay;
    Mirror mirror{{.overlay = overlay}};
  } followers[] = {{""}, {"skip_unrelated: true"}, {"overlay: 'ann'", "ann"}};
  const std::unique_ptr<Catalog> other_node = place_.database ? Open() : nullptr;
  ListEditor editor(place_.database ? 2 : 1);
  size_t patches = 0;
  for (int step = 0; step < 200; ++step) {
    SCOPED_TRACE(step);
    Catalog& node = other_node && editor.Below(2) == 0 ? *other_node : *catalog_;
    const auto past = std::next(history.begin(), editor.Below(static_cast<int>(history.size())));
    const int deed = editor.Below(24);
    if (deed == 0) {
      put(node, CartOn(editor.Below(2) == 0 ? "lib/lane" : "level/road"));
    } else if (deed == 1) {
      for (const auto& [name, spec] : past->second) {
        if (name.starts_with("level/")) specs[name] = spec;
      }
      const auto rollback = fmt::format("rollback {{prefix: 'level' revision: {}}}", past->first);
      history[Must(node.Publish(Parse<v1::PublishRequest>(rollback))).stamp().revision()] = specs;
    } else if (deed == 2) {
      for (Follower& each : followers) Update(each.mirror, "patches: true " + each.fields);
      v1::CompactRequest compact;
      compact.set_before_revision(past->first);
      Must(node.Compact(compact));
      history.erase(history.begin(), past);
    } else if (deed == 3) {
      catalog_.reset();
      catalog_ = Open();
    } else if (deed == 4) {
      Must(catalog_->CatchUp());
      const SnapshotPtr then = Must(catalog_->Read().AtRevision(past->first));
      for (const auto& [name, spec] : past->second)
        ASSERT_TRUE(SameSpec(then->Find(name)->spec(), spec)) << name;
    } else {
      v1::Asset spec = specs[edited[editor.Below(std::size(edited))].name()];
      editor.Edit(spec);
      put(node, spec);
    }

    for (Follower& each : followers) {
      if (editor.Below(6) != 0) continue;
      patches += Update(each.mirror, "patches: true " + each.fields).size();
      Mirror fresh({.overlay = each.overlay});
      Update(fresh, each.fields);
      ASSERT_TRUE(Answers(each.mirror) == Answers(fresh)) << each.fields;
      const View view = Must(each.mirror.At(later_ms_));
      const auto door = Must(view.Get(Parse<v1::GetRequest>("names: 'level/door'")));
      ASSERT_TRUE(SameSpec(door.assets(0).spec(), specs["level/door"]));
    }
  }
  EXPECT_GT(patches, 150);
}

INSTANTIATE_TEST_SUITE_P(In, PatchedWatch, testing::Values("sqlite", "postgres"),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace curvecast
