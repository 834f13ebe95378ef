#include <gmock/gmock.h>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {
namespace {

TEST_F(Cli, NearestAnswersEachPoint) {
  const std::string file = PutLevel();
  const auto samples =
      Ask({"nearest", "level/box", "--point=15,-2", "--point", "27,20"})["samples"];
  ASSERT_EQ(samples.size(), 2);
  EXPECT_EQ(samples[0]["value"], nlohmann::json({15, 0}));
  EXPECT_EQ(samples[0]["side_offset"], -2);
  EXPECT_EQ(samples[1]["u"], 1.5);
  EXPECT_EQ(samples[1]["gap"], 3);

  const auto windowed = Ask({"nearest", "level/box", "--file", file, "--point=15,-2", "--around=80",
                             "--reach=10", "--columns=gap"});
  EXPECT_EQ(windowed["samples"], nlohmann::json::parse(R"([{"gap": 42}])"));
}

TEST_F(Cli, NearestRefusesWhatItCouldMisread) {
  PutLevel();
  const struct {
    Words flags;
    const char* message;
  } cases[] = {
      {{}, "say which point"},
      {{"--point=1,2,3"}, "needs 2 numbers"},
      {{"--point=1,2,3", "--point=4,5,6"}, "needs 2 numbers for each point, got 3"},
      {{"--point=1,2,3", "--point=4"}, "got 3 and 1"},
      {{"--point=1,2", "--around=5"}, "both or neither"},
  };
  for (const auto& c : cases) {
    Words words = {"nearest", "level/box"};
    words.insert(words.end(), c.flags.begin(), c.flags.end());
    const Finished done = Run(words);
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.err, testing::HasSubstr(c.message));
  }
}

}  // namespace
}  // namespace curvecast
