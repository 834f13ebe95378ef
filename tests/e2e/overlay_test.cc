// Overlays as a designer uses them, and what tokens may do with them.

#include "curvecast/client/export_pack.h"
#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/access_fixture.h"
#include "curvecast/tests/e2e/team_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Ada and Bob have checkouts of one level, with the tracks "door" and "lift" at 1.
class Overlays : public Team {
 protected:
  Overlays() {
    for (const Person* who : {&ada_, &bob_}) {
      Save(*who, "door", 1);
      Save(*who, "lift", 1);
      Succeeds(Sync(*who, "push"));
    }
  }

  nlohmann::json Json(Line words) {
    words.emplace_back("--json");
    return nlohmann::json::parse(Succeeds(As(ada_, words)).out);
  }

  double AdasValue(const std::string& name) {
    return Json({"sample", name, "--time=0", "--overlay", "ada"})["samples"][0]["value"][0];
  }

  std::vector<std::string> InAdasOverlay() {
    std::vector<std::string> names;
    const auto listed = Must(Admin().List(Parse<v1::ListRequest>("overlays: true")));
    for (const v1::AssetSummary& asset : listed.assets()) names.push_back(asset.name());
    return names;
  }

  const Line to_ada_ = {"--overlay", "ada"};
};

TEST_F(Overlays, APushTakesOnlyTheFoldersOwnEdits) {
  Save(bob_, "lift", 2);
  Succeeds(Sync(bob_, "push"));
  Save(ada_, "door", 5);
  Save(ada_, "gate", 6);
  Succeeds(Sync(ada_, "push", to_ada_));
  EXPECT_THAT(InAdasOverlay(), ElementsAre("ada/door", "ada/gate"));
  EXPECT_EQ(AdasValue("door"), 5);
  EXPECT_EQ(AdasValue("lift"), 2);
  EXPECT_EQ(LiveValue("door"), 1);
  EXPECT_THAT(Succeeds(Sync(ada_, "push", to_ada_)).out, HasSubstr("Nothing changed"));

  Save(ada_, "door", 1);
  std::filesystem::remove(PathOf(ada_, "levels/gate.json"));
  EXPECT_THAT(Succeeds(Sync(ada_, "push", to_ada_)).err, HasSubstr("without --prune"));
  EXPECT_THAT(InAdasOverlay(), ElementsAre("ada/gate"));
  Succeeds(Sync(ada_, "push", {"--overlay", "ada", "--prune"}));
  EXPECT_THAT(InAdasOverlay(), ElementsAre());
}

TEST_F(Overlays, ARefusedFileHoldsUpNoOtherAndKeepsItsLastVersion) {
  Save(ada_, "door", 5);
  Succeeds(Sync(ada_, "push", to_ada_));
  scratch_.Write(PathOf(ada_, "levels/door.json"), R"({"name": "door", "track": {}})");
  Save(ada_, "lift", 7);
  Refused(Sync(ada_, "push", {"--overlay", "ada", "--prune"}), "door.json");
  EXPECT_EQ(AdasValue("door"), 5);
  EXPECT_EQ(AdasValue("lift"), 7);
}

TEST_F(Overlays, StayOutOfPullsAndPacks) {
  Succeeds(Put(ada_, "door", 5, to_ada_));
  Succeeds(Put(ada_, "gate", 6, to_ada_));
  EXPECT_THAT(Succeeds(Sync(bob_, "pull")).out, HasSubstr("No file changed"));
  for (const ExportOptions& options : {ExportOptions(), ExportOptions{.from_ms = 0}}) {
    const std::string pack = Must(ExportPack(Admin(), options)).DebugString();
    EXPECT_THAT(pack, HasSubstr("door"));
    EXPECT_THAT(pack, Not(HasSubstr("ada/")));
  }
}

TEST_F(Overlays, AreListedAndDropped) {
  for (const char* name : {"door", "gate"}) Succeeds(Put(ada_, name, 5, to_ada_));
  EditAs("bob", "door", 3);
  EXPECT_EQ(Json({"overlay"})["overlays"], R"([{"name":"ada","asset_count":2,"revision":3}])"_json);
  EXPECT_EQ(Json({"overlay", "ada"})["assets"], R"([
      {"name": "door", "kind": "track", "revision": 2, "hides_revision": 4},
      {"name": "gate", "kind": "track", "revision": 3, "hides_revision": null}])"_json);
  EXPECT_THAT(As(ada_, {"overlay", "ada"}).out, HasSubstr("revision 4, which is newer"));
  EXPECT_THAT(As(ada_, {"get", "door", "--overlay", "ada"}).out, Not(HasSubstr("ada")));

  Refused(As(ada_, {"overlay", "ada", "lift", "--drop"}), "no assets under");
  Refused(As(ada_, {"overlay", "ada", "", "--drop"}), "no assets under");
  Refused(Put(ada_, "door", 9, {"--overlay", ""}), "--overlay");
  Succeeds(As(ada_, {"overlay", "ada", "door", "--drop"}));
  EXPECT_EQ(AdasValue("door"), 3);
  Succeeds(As(ada_, {"overlay", "ada", "--drop"}));
  EXPECT_THAT(Succeeds(As(ada_, {"list", "--overlay", "ada"})).err, HasSubstr("has no assets"));
  Succeeds(As(ada_, {"rollback", "ada", "--to", "3"}));
  EXPECT_EQ(AdasValue("door"), 5);
}

TEST_F(Overlays, AReplicaFollowsOneAndOutlastsARestart) {
  const auto join = [&](const char* overlay) {
    auto replica = Replica::Connect(
        {.server = {.address = server_.address()}, .prefixes = {"door"}, .overlay = overlay});
    Must(replica->WaitUntilReady(60'000));
    return replica;
  };
  const auto shows = [](const Replica& replica, uint64_t revision) {
    EXPECT_TRUE(Eventually([&] { return Must(replica.Now()).revision() == revision; }));
    Handle door("door");
    return Must(Must(replica.Now()).Value<double>(door));
  };
  const auto adas = join("ada");
  const auto shared = join("");
  Succeeds(Put(ada_, "door", 5, to_ada_));
  EXPECT_EQ(shows(*adas, 2), 5);
  EXPECT_EQ(shows(*shared, 2), 1);
  server_.Restart();
  Succeeds(Put(ada_, "door", 6, to_ada_));
  EXPECT_EQ(shows(*adas, 3), 6);
  EXPECT_EQ(Json({"sample", "door", "--time=0", "--overlay", "ada", "--revision",
                  "2"})["samples"][0]["value"][0],
            5);
}

// A put into the overlay "match 7", which kMatch may write. It may read "a", "b" and "lib".
std::string ForMatch(const std::string& name, const std::string& kind) {
  return fmt::format("puts {{name: 'match 7/{}' overlay: 'match 7' {}}}", name, kind);
}

TEST_F(Access, ALimitedTokenOverlaysWhatItMayRead) {
  const std::string ramp = "track {keys {value: 1}}";
  const std::pair<std::string, ErrorCode> publishes[] = {
      {ForMatch("b/ramp", ramp), kOk},
      {ForMatch("b/van", "mover {spline: 'lib/spare' speed: 1}"), kOk},
      {ForMatch("b/van", "mover {spline: 'ab/lane' speed: 1}"), kDenied},
      {ForMatch("b/van", "mover {spline: 'ab/none' speed: 1}"), kDenied},
      {ForMatch("ab/lane", ramp), kDenied},
      {ForMatch("ab/none", ramp), kDenied},
      {"puts {name: 'bob/b/ramp' overlay: 'bob' " + ramp + "}", kDenied}};
  for (const auto& [text, code] : publishes) EXPECT_EQ(Ask(kMatch, "Publish", text), code) << text;

  for (const auto& [method, text] : std::vector<std::pair<const char*, std::string>>{
           {"Measure", "target {name: 'a/lane'} moment {overlay: 'match 7'}"},
           {"Sample", "queries {target {name: 'a/cart'} now: true} moment {overlay: 'match 7'}"},
           {"SampleScene", "prefix: 'a' moment {overlay: 'match 7'}"},
           {"List", "moment {overlay: 'match 7'}"},
           {"Watch", "overlay: 'match 7'"}}) {
    EXPECT_EQ(Ask(kMatch, method, text), kOk) << text;
    EXPECT_EQ(Ask(kWriterA, method, text), kDenied) << text;
  }
  EXPECT_EQ(OverGrpc(kMatch, "/curvecast.v1.SyncService/Watch",
                     Parse<v1::WatchRequest>("moment {overlay: 'match 7'}").SerializeAsString()),
            ErrorCode::kInvalidArgument);
}

TEST_F(Access, AnOverlayGivesNoRightToWhatItRefersTo) {
  Must(Publish(kAdmin, ForMatch("b/van", "mover {spline: 'ab/lane' speed: 1}")));
  EXPECT_EQ(Ask(kMatch, "Measure", "target {name: 'ab/lane'}"), kDenied);
  for (const auto& [method, text] :
       std::vector<std::pair<const char*, std::string>>{{"Measure", "target {name: 'ab/lane'}"},
                                                        {"Measure", "target {name: 'b/van'}"},
                                                        {"SampleScene", "prefix: 'b'"},
                                                        {"List", "prefix: 'b'"}}) {
    EXPECT_EQ(Ask(kMatch, method, text + " moment {overlay: 'match 7'}"), kDenied) << text;
  }
  std::string sent;
  std::ignore = With(kMatch).Watch(Parse<v1::WatchRequest>("overlay: 'match 7'"),
                                   [&](const auto& piece) -> Result<> {
                                     for (const v1::StoredAsset& put : piece.commit().puts())
                                       sent += put.spec().name() + ",";
                                     return Fail(ErrorCode::kCancelled, "that was the snapshot");
                                   });
  EXPECT_THAT(sent, testing::AllOf(HasSubstr("match 7/b/van"), Not(HasSubstr("ab/lane"))));

  Must(Publish(kMatch, "deletes: 'match 7/b/van'"));
  EXPECT_EQ(Ask(kMatch, "List", "prefix: 'b' moment {overlay: 'match 7'}"), kOk);
  EXPECT_EQ(Ask(kMatch, "List", "prefix: 'b' page_token: '2:' moment {overlay: 'match 7'}"),
            kDenied);
}

TEST_F(Access, AnOverlaysErrorNamesNothingThatTheTokenMayNotRead) {
  const Error error = ErrorOf(
      Publish(kWriterA, "puts {name: 'a/try/a/lane' overlay: 'a/try' track {keys {value: 1}}}"));
  EXPECT_EQ(error.code, ErrorCode::kFailedPrecondition);
  EXPECT_THAT(error.message, Not(HasSubstr("b/cart")));
}

}  // namespace
}  // namespace curvecast
