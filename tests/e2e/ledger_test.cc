// What push and pull do when the server's history is not, or no longer shows, the agreed one.
#include <csignal>
#include <nlohmann/json.hpp>

#include "curvecast/tests/e2e/team_fixture.h"

namespace curvecast {
namespace {

class Ledger : public Team {
 protected:
  using Team::Team;

  void Push(const Person& who, const std::string& name, int value) {
    Save(who, name, value);
    Succeeds(Sync(who, "push"));
  }

  std::string AdasFile(const std::string& name) {
    return ReadWholeFile(PathOf(ada_, "levels/" + name + ".json"));
  }

  // Ada's door is 1 in the backup, at revision 1, and 2 at revision 2.
  void PushAroundABackup() {
    Push(ada_, "door", 1);
    BackUp();
    Push(ada_, "door", 2);
  }

  void ExpectAConflictOverTheDoor(int live) {
    for (const char* command : {"pull", "push", "pull"}) {
      Refused(Sync(ada_, command), "\"door\": conflict");
    }
    EXPECT_EQ(AdasFile("door"), Constant("door", 2));
    EXPECT_EQ(LiveValue("door"), live);
  }

  void ExpectAPullToGive(const std::string& name, int value) {
    Succeeds(Sync(ada_, "pull"));
    EXPECT_THAT(AdasFile(name), testing::HasSubstr(fmt::format("[{}]", value)));
  }

  std::string LedgerPath() {
    for (const auto& entry :
         std::filesystem::directory_iterator(PathOf(ada_, "levels/.curvecast"))) {
      if (entry.path().filename().string().starts_with("agreed-")) return entry.path();
    }
    return "";
  }

  // Makes what release 0.1.0 left after two pushes, with a backup between them.
  void PushAsRelease010() {
    for (const char* name : {"gate", "lift", "old ramp"}) Save(ada_, name, 1);
    PushAroundABackup();
    scratch_.Write(LedgerPath(),
                   "# curvecast ledger 1: what was in step at the last push or pull.\n"
                   "75a4d70ebbd05a6f 0 41f1547264c90103 2\tdoor\tdoor.json\n"
                   "8e33d10120dbe619 0 2b73375bdddc9906 1\tgate\tgate.json\n"
                   "902475f42eef6a1f 0 a3ff27c90345e1f0 1\tlift\tlift.json\n"
                   "ebb9d08d99e23c5 0 89dae605bd327832 1\told ramp\told ramp.json\n");
  }
};

TEST_F(Ledger, ARestoredBackupIsAConflictThatPushForceSettles) {
  PushAroundABackup();
  Restore();
  Refused(Sync(ada_, "pull", {"--dry-run"}), "after a restore");
  ExpectAConflictOverTheDoor(1);
  Succeeds(Sync(ada_, "push", {"--force"}));
  EXPECT_EQ(LiveValue("door"), 2);
  EditAs("bob", "door", 5);
  ExpectAPullToGive("door", 5);
}

TEST_F(Ledger, ABackupThatReachesTheSameRevisionIsAConflictThatPullForceSettles) {
  PushAroundABackup();
  Restore();
  EditAs("bob", "door", 5);
  EditAs("bob", "door", 6);
  ExpectAConflictOverTheDoor(6);
  // The proof goes, and the finding stays.
  CompactAll();
  ExpectAConflictOverTheDoor(6);
  EXPECT_EQ(CopyNamedBy(Succeeds(Sync(ada_, "pull", {"--force"}))), Constant("door", 2));
  Push(ada_, "door", 7);
  EXPECT_EQ(LiveValue("door"), 7);
}

TEST_F(Ledger, ABackupThatWasCompactedSinceIsAConflict) {
  Save(ada_, "gate", 1);
  Push(ada_, "door", 1);
  BackUp();
  Save(ada_, "gate", 2);
  Push(ada_, "door", 2);
  Restore();
  CompactAll();
  // Only the door still shows that this is another history.
  EditAs("bob", "gate", 5);
  CompactAll();
  Refused(Sync(ada_, "pull"), "\"gate\": conflict");
  ExpectAConflictOverTheDoor(1);
}

TEST_F(Ledger, ANewStoreFilledFromOlderFilesIsAConflict) {
  PushAroundABackup();
  for (const int earlier_revisions : {0, 1, 2}) {
    Restore("");
    for (int i = 0; i < earlier_revisions; ++i) Succeeds(Put(bob_, "other", i));
    Push(bob_, "door", 1);
    ExpectAConflictOverTheDoor(1);
  }
}

TEST_F(Ledger, ADeletionInAnotherHistoryIsAConflict) {
  PushAroundABackup();
  Restore();
  Succeeds(Put(bob_, "other", 1));
  Succeeds(As(bob_, {"rm", "door"}));
  Refused(Sync(ada_, "pull"), "\"door\": conflict");
  EXPECT_EQ(AdasFile("door"), Constant("door", 2));
}

TEST_F(Ledger, ARestoreHoldsUpOnlyWhatItLost) {
  Save(ada_, "gate", 1);
  Push(ada_, "lift", 1);
  BackUp();
  Push(ada_, "new", 1);
  Restore();
  EditAs("bob", "gate", 5);
  Push(ada_, "lift", 2);
  EXPECT_EQ(LiveValue("lift"), 2);
  EXPECT_EQ(LiveValue("new"), 1);
  ExpectAPullToGive("gate", 5);
}

TEST_F(Ledger, TheConflictEndsWhenTheAgreedHistoryIsBack) {
  PushAroundABackup();
  BackUp("latest");
  Restore();
  ExpectAConflictOverTheDoor(1);
  Restore("latest");
  EditAs("bob", "door", 5);
  ExpectAPullToGive("door", 5);
}

TEST_F(Ledger, ARollbackIsALiveEditAndEveryReplacedFileIsKept) {
  PushAroundABackup();
  Succeeds(As(bob_, {"rollback", "--all", "--to=1"}));
  ExpectAPullToGive("door", 1);
  Line copies;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(PathOf(ada_, "levels/.curvecast/replaced"))) {
    if (entry.is_regular_file()) copies.push_back(ReadWholeFile(entry.path()));
  }
  EXPECT_EQ(copies, Line{Constant("door", 2)});
}

TEST_F(Ledger, CompactionMakesNoConflict) {
  for (const char* name : {"door", "gate", "gone"}) Push(ada_, name, 1);
  CompactAll();
  EditAs("bob", "door", 5);
  ExpectAPullToGive("door", 5);

  EditAs("bob", "gate", 6);
  Succeeds(As(bob_, {"rm", "gone"}));
  CompactAll();
  Push(ada_, "door", 7);
  EXPECT_EQ(LiveValue("door"), 7);
  EXPECT_EQ(CopyNamedBy(Succeeds(Sync(ada_, "pull"))), Constant("gate", 1));
  EXPECT_THAT(AdasFile("gate"), testing::HasSubstr("[6]"));
  EXPECT_EQ(AdasFile("gone"), "");
}

TEST_F(Ledger, AWatchThatSleptThroughARestoreOverwritesNothing) {
  PushAroundABackup();
  Process watch({ProgramPath("curvecast"), "push", PathOf(ada_, "levels"), "--watch", "--server",
                 server_.address()},
                {"XDG_STATE_HOME=" + PathOf(ada_, "state")});
  watch.AwaitErr("Watching");
  watch.Signal(SIGSTOP);
  Restore();
  EditAs("bob", "door", 5);
  Save(ada_, "door", 3);
  watch.Signal(SIGCONT);
  watch.AwaitErr("\"door\": conflict");
  EXPECT_EQ(LiveValue("door"), 5);
}

TEST_F(Ledger, OneOfRelease010OpensWhole) {
  PushAsRelease010();
  EditAs("bob", "gate", 5);
  Save(ada_, "door", 3);
  std::filesystem::remove(PathOf(ada_, "levels/old ramp.json"));
  EXPECT_EQ(Succeeds(Sync(ada_, "push", {"--prune"})).out,
            "changed  door\ndeleted  old ramp\nRevision 4 is in effect.\n");
  EXPECT_THAT(ReadWholeFile(LedgerPath()), testing::StartsWith("# curvecast ledger 2:"));
  ExpectAPullToGive("gate", 5);
  Push(ada_, "lift", 2);
}

TEST_F(Ledger, OneOfRelease010NoticesARestore) {
  PushAsRelease010();
  Restore();
  EditAs("bob", "door", 5);
  ExpectAConflictOverTheDoor(5);
}

class LedgerWithSmallGets : public Ledger {
 protected:
  LedgerWithSmallGets() : Ledger("", {"--max-get-bytes=1000"}) {}
};

TEST_F(LedgerWithSmallGets, EveryCommandSplitsAGetThatIsRefused) {
  v1::GetRequest all;
  Line put = {"put"};
  for (int i = 0; i < 60; ++i) {
    all.add_names(fmt::format("all/{}", i));
    put.push_back(Save(ada_, all.names(i), i));
  }
  Succeeds(Sync(ada_, "push"));
  ASSERT_EQ(Admin().Get(all).error().code, ErrorCode::kResourceExhausted);

  const auto got = nlohmann::json::parse(Succeeds(As(ada_, {"get", "-r", "all"})).out).at("assets");
  ASSERT_EQ(got.size(), 60);
  for (const auto& asset : got) {
    const int value = asset.at("track").at("keys").at(0).at("value").at(0);
    EXPECT_EQ(asset.at("name"), fmt::format("all/{}", value));
  }
  Succeeds(As(ada_, {"plot", "-r", "all", "-o", PathOf(ada_, "plots/")}));

  for (const std::string& name : all.names()) Save(ada_, name, 99);
  Succeeds(As(ada_, put));
  Succeeds(Sync(ada_, "push"));
  Succeeds(As(bob_, {"rollback", "all", "--to=1"}));
  ExpectAPullToGive("all/59", 59);
}

class LedgerWithTokens : public Ledger {
 protected:
  LedgerWithTokens()
      : Ledger("read-write admin-0123456789abcdef\nread-write level-0123456789abcdef a\n") {
    ada_.token = "admin-0123456789abcdef";
  }

  const Person limited_{"ada", "ada's", "level-0123456789abcdef"};
};

TEST_F(LedgerWithTokens, APrefixTokenTellsARestoreFromAnEdit) {
  Push(limited_, "a/door", 1);
  BackUp();
  EditAs("bob", "a/door", 2);
  Succeeds(Put(ada_, "elsewhere", 1));
  std::filesystem::remove(PathOf(ada_, "levels/elsewhere.json"));
  Succeeds(Sync(limited_, "pull"));
  Restore();
  EditAs("bob", "a/door", 5);
  Refused(Sync(limited_, "pull"), "\"a/door\": conflict");
  EXPECT_THAT(AdasFile("a/door"), testing::HasSubstr("[2]"));
}

TEST_F(LedgerWithTokens, WhatAPrefixTokenCannotListIsNotTakenForDeleted) {
  Save(ada_, "a/door", 1);
  const std::string clock = R"({"name": "time", "clock": {}})";
  scratch_.Write(PathOf(ada_, "levels/time.json"), clock);
  scratch_.Write(PathOf(ada_, "levels/lift.json"),
                 R"({"name": "a/lift", "track": {"clock": "time", "keys": [{"value": [1]}]}})");
  Succeeds(Sync(ada_, "push"));
  Succeeds(Sync(limited_, "pull"));
  EXPECT_EQ(AdasFile("time"), clock);
}

}  // namespace
}  // namespace curvecast
