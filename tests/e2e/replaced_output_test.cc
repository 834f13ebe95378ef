// What becomes of a file that --output names.
#include "curvecast/tests/e2e/team_fixture.h"

namespace curvecast {
namespace {

class ReplacedOutput : public Team {
 protected:
  ReplacedOutput() { Succeeds(As(ada_, {"put", scratch_.Write("lane.csv", "x,y\n0,0\n3,4\n")})); }
};

TEST_F(ReplacedOutput, IsKeptUnlessItIsUntouchedOutput) {
  const struct {
    Line words;
    std::string output;
    std::string file;
  } cases[] = {
      {{"bake", "lane", "--count=2"}, "a.csv", "a.csv"},
      {{"bake", "lane", "--count=2"}, "levels/", "levels/lane.csv"},
      {{"ribbon", "lane", "--count=2", "--width=1"}, "b.csv", "b.csv"},
      {{"plot", "lane"}, "map.svg", "map.svg"},
      {{"export"}, "level.json", "level.json"},
  };
  for (const auto& c : cases) {
    Line words = c.words;
    words.insert(words.end(), {"-o", PathOf(ada_, c.output)});
    for (const char* work : {"drawn by hand", "touched up by hand"}) {
      const std::string file = scratch_.Write(PathOf(ada_, c.file), work);
      EXPECT_EQ(CopyNamedBy(Succeeds(As(ada_, words))), work) << c.file;
      EXPECT_NE(ReadWholeFile(file), work);
      EXPECT_THAT(Succeeds(As(ada_, words)).err, testing::Not(testing::HasSubstr("kept as")));
    }
  }
}

TEST_F(ReplacedOutput, IsKeptBesideItselfOrElseNotReplaced) {
  // A file stands where each folder would have to be.
  scratch_.Write(PathOf(bob_, "state"), "");
  const std::string file = scratch_.Write("one/map.svg", "mine");
  EXPECT_EQ(CopyNamedBy(Succeeds(As(bob_, {"plot", "lane", "-o", file}))), "mine");

  scratch_.Write("two/.curvecast", "");
  const std::string stuck = scratch_.Write("two/map.svg", "mine");
  Refused(As(bob_, {"plot", "lane", "-o", stuck}), "no copy");
  EXPECT_EQ(ReadWholeFile(stuck), "mine");
}

}  // namespace
}  // namespace curvecast
