#include "curvecast/core/world/publish/patches.h"

#include <gmock/gmock.h>

#include <set>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/tests/support/long_assets.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

v1::StoredAsset StoredAt(uint64_t revision, const v1::Asset& spec) {
  v1::StoredAsset stored;
  stored.set_revision(revision);
  *stored.mutable_spec() = spec;
  return stored;
}

TEST(Patches, HoldOnlyWhatAnEditChanged) {
  using Points = google::protobuf::RepeatedPtrField<v1::SplinePoint>;
  const auto insert = [](Points& points, int at) {
    points.Add()->add_position(-at);
    std::rotate(points.pointer_begin() + at, points.pointer_end() - 1, points.pointer_end());
  };
  const struct {
    const char* promise;
    std::function<void(Points&)> edit;
    std::vector<uint32_t> splices;
  } cases[] = {
      {"no change", [](Points&) {}, {1000, 0, 0}},
      {"a move", [](Points& p) { p[5].set_position(1, 99); }, {5, 1, 1, 994, 0, 0}},
      {"the sign of a zero", [](Points& p) { p[0].set_position(0, -0.0); }, {0, 1, 1, 999, 0, 0}},
      {"a roll of zero", [](Points& p) { p[999].set_roll(0); }, {999, 1, 1}},
      {"a channel",
       [](Points& p) { (*p[50].mutable_channels())["grip"] = 1; },
       {50, 1, 1, 949, 0, 0}},
      {"a field from a newer version",
       [](Points& p) { p[7].GetReflection()->MutableUnknownFields(&p[7])->AddVarint(99, 1); },
       {7, 1, 1, 992, 0, 0}},
      {"two moves far apart",
       [](Points& p) { p[1].set_roll(1), p[998].set_roll(1); },
       {1, 1, 1, 996, 1, 1, 1, 0, 0}},
      {"an insertion", [&](Points& p) { insert(p, 10); }, {10, 0, 1, 990, 0, 0}},
      {"a deletion", [](Points& p) { p.DeleteSubrange(10, 300); }, {10, 300, 0, 690, 0, 0}},
      {"a window that slides",
       [&](Points& p) { p.DeleteSubrange(0, 2), insert(p, 998); },
       {0, 2, 0, 998, 0, 1}},
      {"a split that moves its neighbours",
       [&](Points& p) { p[9].set_roll(1), p[10].set_roll(1), insert(p, 10); },
       {9, 2, 3, 989, 0, 0}},
  };
  const v1::StoredAsset old = StoredAt(4, LongSpline("road", 1000));
  for (const auto& c : cases) {
    v1::Asset now = old.spec();
    c.edit(*now.mutable_spline()->mutable_points());
    const auto put = PatchTo(now, &old);
    ASSERT_TRUE(put) << c.promise;
    EXPECT_EQ(put->patch().base_revision(), 4);
    EXPECT_THAT(put->patch().splices(), testing::ElementsAreArray(c.splices)) << c.promise;
    EXPECT_EQ(IsUnchanged(old, now, put), &c == cases) << c.promise;
  }
}

TEST(Patches, ShowAChangeBesideAListThatIsUnchanged) {
  const v1::StoredAsset old = StoredAt(4, LongSpline("road", 1000));
  v1::Asset now = old.spec();
  now.mutable_spline()->set_closed(true);
  EXPECT_FALSE(IsUnchanged(old, now, PatchTo(now, &old)));
}

TEST(Patches, AreNotMadeWhereTheySaveLittle) {
  const v1::StoredAsset old = StoredAt(1, LongSpline("road", 1000));
  v1::Asset many = old.spec();
  for (int i = 0; i < 1000; i += 3) many.mutable_spline()->mutable_points(i)->set_roll(1);
  EXPECT_FALSE(PatchTo(many, &old));
  EXPECT_FALSE(PatchTo(old.spec(), nullptr));
  EXPECT_FALSE(PatchTo(LongTrack("road", 1000), &old));
  EXPECT_FALSE(PatchTo(LongSpline("road", 100), &old));
}

TEST(Patches, GiveBackTheEditedAssetAndLeaveEarlierVersionsAlone) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    ListEditor editor(seed);
    v1::Asset want = seed % 2 == 0 ? LongSpline("a", 900) : LongTrack("a", 900);
    v1::StoredAsset in_place = StoredAt(0, want);
    std::vector<std::pair<std::unique_ptr<AssetVersion>, std::string>> kept;
    kept.emplace_back(std::make_unique<AssetVersion>(in_place), CanonicalBytes(want));
    int patches = 0;
    for (int revision = 1; revision <= 150; ++revision) {
      editor.Edit(want);
      const AssetVersion& base = *kept.back().first;
      const v1::StoredAsset whole = StoredAt(revision, want);
      const v1::StoredAsset put = PatchTo(whole, &base.stored()).value_or(whole);
      Must(ApplyInPlace(put, in_place));
      ASSERT_EQ(CanonicalBytes(in_place), CanonicalBytes(whole)) << seed << " at " << revision;

      auto made = std::make_unique<AssetVersion>(whole);
      if (put.has_patch()) {
        ++patches;
        Patcher patcher(put, base);
        for (internal::Slice slice{1}; !patcher.Work(slice);) slice.left = 1;
        made = std::make_unique<AssetVersion>(patcher.Finish());
      }
      ASSERT_EQ(CanonicalBytes(made->stored()), CanonicalBytes(whole));
      kept.emplace_back(std::move(made), CanonicalBytes(want));
      if (kept.size() < 6) continue;
      const auto gone = kept.begin() + editor.Below(5);
      ASSERT_EQ(CanonicalBytes(gone->first->stored().spec()), gone->second);
      while (revision % 2 == 0 && gone->first->Shorten() > 0) {
      }
      kept.erase(gone);
    }
    EXPECT_GT(patches, 50);
  }
}

TEST(Patches, ShareNearlyAllPointsWithTheVersionBefore) {
  const v1::Asset road = LongSpline("road", 10'000);
  const AssetVersion old = VersionAfter(nullptr, road, std::nullopt);
  const v1::Asset moved = WithPointMoved(road, 5'000, 99);
  const AssetVersion now = VersionAfter(&old, moved, PatchTo(moved, &old.stored()));
  std::set<const v1::SplinePoint*> distinct;
  for (const AssetVersion* version : {&old, &now}) {
    for (const v1::SplinePoint& point : version->stored().spec().spline().points())
      distinct.insert(&point);
  }
  EXPECT_LT(distinct.size(), 10'200);
}

TEST(Patches, ThatDoNotFitAreRefused) {
  const v1::StoredAsset base = StoredAt(4, LongTrack("door", 300));
  const auto put = [](const char* spec, const char* patch) {
    return Parse<v1::StoredAsset>(
        fmt::format("spec {{name: 'door' {}}} patch {{{}}}", spec, patch));
  };
  const char* one_key = "track {keys {}}";
  Must(CheckPatch(put(one_key, "base_revision: 4 splices: [299, 1, 1]"), &base));
  EXPECT_FALSE(CheckPatch(put(one_key, "base_revision: 4 splices: [299, 1, 1]"), nullptr));
  for (const v1::StoredAsset& bad : {
           put(one_key, "base_revision: 3 splices: [299, 1, 1]"),
           put(one_key, "base_revision: 4 splices: [299, 0, 1]"),
           put(one_key, "base_revision: 4 splices: [299, 1, 2]"),
           put(one_key, "base_revision: 4 splices: [0, 0, 1, 300]"),
           put(one_key, "base_revision: 4 splices: [4294967295, 301, 1]"),
           put(one_key, "base_revision: 4"),
           put("spline {points {}}", "base_revision: 4 splices: [299, 1, 1]"),
       }) {
    const Error error = ErrorOf(CheckPatch(bad, &base));
    EXPECT_EQ(error.code, ErrorCode::kDataLoss) << bad.ShortDebugString();
    EXPECT_THAT(error.message, testing::HasSubstr("door"));
  }
}

}  // namespace
}  // namespace curvecast
