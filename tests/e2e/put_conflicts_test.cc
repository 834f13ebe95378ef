// Whose live versions put replaces.
#include <future>

#include "curvecast/tests/e2e/team_fixture.h"

namespace curvecast {
namespace {

using PutConflicts = Team;

TEST_F(PutConflicts, AnotherAuthorsEditStopsTheWholePutUnlessForced) {
  const std::string gate = Save(ada_, "gate", 1);
  Succeeds(Put(ada_, "door", 1, {gate}));
  EditAs("bob", "door", 5);
  Save(ada_, "gate", 2);
  for (const Line& flags : {Line{gate}, Line{"--dry-run"}, Line{"--request-id=x"}}) {
    Refused(Put(ada_, "door", 1, flags),
            R"(door.json: line 1: asset "door": was changed live at revision 2 by "bob")");
  }
  EXPECT_EQ(LiveValue("door"), 5);
  EXPECT_EQ(LiveValue("gate"), 1);
  Succeeds(Put(ada_, "door", 2, {"--force"}));
  Succeeds(Put(ada_, "door", 3));
  EXPECT_EQ(LiveValue("door"), 3);

  Refused(Put(bob_, "door", 6), "by \"ada\"");
  Succeeds(Put(bob_, "door", 6, {"--expect=4"}));
  Refused(Put(ada_, "door", 7, {"--expect=4"}), "expected revision 4");
  EditAs("", "door", 8);
  Refused(Put(bob_, "door", 6), "someone who gave no name");
}

TEST_F(PutConflicts, OnesOwnVersionsAreReplaced) {
  Succeeds(Put(ada_, "door", 1));
  Succeeds(Put(ada_, "door", 2));
  Succeeds(As(ada_, {"put", scratch_.Write("copy.json", Constant("door", 3))}));
  Succeeds(Put(ada_, "door", 4));
  Succeeds(As(ada_, {"rollback", "door", "--to=1"}));
  Succeeds(Put(ada_, "door", 5));
  Save(ada_, "door", 6);
  Succeeds(Sync(ada_, "push", {"--force"}));
  Succeeds(Put(ada_, "door", 7, {"--author=build 7"}));
  Succeeds(Put(ada_, "door", 8));
  CompactAll();
  Succeeds(Put(ada_, "door", 9));
  BackUp();
  Succeeds(Put(ada_, "door", 10));
  Restore();
  Succeeds(Put(ada_, "door", 11));
  // A build that starts with no memory each time.
  Succeeds(Put({"ada", "fresh"}, "door", 12));
  EXPECT_EQ(LiveValue("door"), 12);
}

TEST_F(PutConflicts, WhatLosesNoEditIsAllowed) {
  Succeeds(Put(ada_, "door", 1));
  EditAs("bob", "door", 5);
  EditAs("bob", "door", 1);
  Succeeds(Put(ada_, "door", 2));
  Succeeds(As(bob_, {"rm", "door"}));
  Succeeds(Put(ada_, "door", 3));

  // A file that has held the edit.
  Succeeds(Sync(ada_, "push"));
  EditAs("bob", "door", 5);
  Succeeds(Sync(ada_, "pull"));
  Succeeds(Put(ada_, "door", 6));
  EditAs("bob", "door", 7);
  Succeeds(Put(ada_, "door", 7));
  Refused(As(ada_, {"put", scratch_.Write("stale.json", Constant("door", 1))}), "by \"bob\"");
  Succeeds(Put(ada_, "door", 8));
}

TEST_F(PutConflicts, AnotherAuthorsRollbackIsAnEdit) {
  Succeeds(Put(ada_, "door", 1));
  Succeeds(Put(ada_, "door", 2));
  Succeeds(As(bob_, {"rollback", "door", "--to=1"}));
  Refused(Put(ada_, "door", 2), "rolled back live at revision 3 by \"bob\"");
}

TEST_F(PutConflicts, ALoginNameIsNoProofButAGivenNameIs) {
  const Person here{"root", "one"};
  const Person there{"root", "two"};
  Succeeds(Put(here, "door", 1));
  Succeeds(Put(there, "door", 2));
  Refused(Put(here, "door", 3), "by \"root\", from another machine");

  Succeeds(Put(here, "gate", 1, {"--author=ci"}));
  Succeeds(Put(there, "gate", 2, {"--author=ci"}));
  Succeeds(Put(here, "gate", 3, {"--author=ci"}));
  EditAs("bob", "gate", 5);
  EditAs("ci", "gate", 6);
  Refused(Put(here, "gate", 4, {"--author=ci"}), "by \"bob\"");
}

TEST_F(PutConflicts, AnEditOutlivesTheCompactionOfItsAuthor) {
  Succeeds(Put(ada_, "door", 1));
  EditAs("bob", "door", 5);
  CompactAll();
  Refused(Put(ada_, "door", 2), "compaction");
}

TEST_F(PutConflicts, OneEditIsFoundAmongManyNewAssets) {
  Succeeds(Put(bob_, "many/7", 5));
  Line words = {"put"};
  for (int i = 0; i < 150; ++i) words.push_back(Save(ada_, fmt::format("many/{}", i), 1));
  Refused(As(ada_, words), R"("many/7": was changed live at revision 1 by "bob")");
  words.emplace_back("--expect=many/7=1");
  Succeeds(As(ada_, words));
}

TEST_F(PutConflicts, OfTwoAuthorsAtOnceExactlyOneLands) {
  for (int round = 0; round < 20; ++round) {
    const std::string name = fmt::format("door{}", round);
    const Line adas = {"put", Save(ada_, name, 1)};
    const Line bobs = {"put", Save(bob_, name, 2)};
    auto rival = std::async(std::launch::async, [&] { return As(bob_, bobs); });
    const Finished ada = As(ada_, adas);
    const Finished bob = rival.get();
    const bool ada_won = LiveValue(name) == 1;
    Succeeds(ada_won ? ada : bob);
    Refused(ada_won ? bob : ada, ada_won ? "by \"ada\"" : "by \"bob\"");
  }
}

TEST_F(PutConflicts, ARetryGetsTheFirstAnswerWhateverHasHappenedSince) {
  Succeeds(Put(ada_, "door", 1));
  const std::string clock = scratch_.Write("clock.json", R"({"name": "main", "clock": {}})");
  const Line once = {"--request-id=once", "--json", clock, Save(ada_, "new", 1)};
  const Line forced = {"--request-id=forced", "--json", "--force"};
  const std::string first = Succeeds(Put(ada_, "door", 2, once)).out;
  const std::string second = Succeeds(Put(ada_, "door", 3, forced)).out;
  EditAs("bob", "door", 5);
  EXPECT_EQ(Put({"ada", "fresh"}, "door", 2, once).out, first);
  EXPECT_EQ(Put(ada_, "door", 3, forced).out, second);
  Succeeds(As(ada_, {"compact", "--before=2"}));
  EXPECT_EQ(Put(ada_, "door", 2, once).out, first);
  Refused(Put(ada_, "door", 9, once), "different request");
  EXPECT_EQ(LiveValue("door"), 5);
}

class PutConflictsWithTokens : public Team {
 protected:
  PutConflictsWithTokens()
      : Team("read-write admin-0123456789abcdef\nread-write level-0123456789abcdef a\n") {
    ada_.token = "admin-0123456789abcdef";
    bob_.token = "level-0123456789abcdef";
  }
};

TEST_F(PutConflictsWithTokens, APrefixTokenIsToldTheAuthorAndCanRetry) {
  Succeeds(Put(bob_, "a/door", 1));
  const std::string first = Succeeds(Put(bob_, "a/door", 2, {"--request-id=x"})).out;
  EditAs("ada", "a/door", 5);
  Refused(Put(bob_, "a/door", 3), "by \"ada\"");
  EXPECT_EQ(Put({"bob", "fresh", bob_.token}, "a/door", 2, {"--request-id=x"}).out, first);
}

}  // namespace
}  // namespace curvecast
