#include "curvecast/core/world/queries/browse.h"

#include <gmock/gmock.h>

#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

std::vector<std::string> Names(const v1::ListResponse& page) {
  std::vector<std::string> names;
  for (const auto& asset : page.assets()) names.push_back(asset.name());
  return names;
}

TEST(List, MatchesWholeFoldersAndPagesThroughOneRevision) {
  TestWorld world;
  std::string puts;
  for (const char* name : {"level1", "level1-b", "level1/a", "level1/b/c", "level10/a"}) {
    puts += " puts " + Line(name, 1);
  }
  Must(world.Publish(puts));
  const auto list = [&](const std::string& text) {
    return List(world.history(), Parse<v1::ListRequest>(text));
  };
  for (const char* prefix : {"prefix: 'level1'", "prefix: 'level1/'"}) {
    EXPECT_THAT(Names(Must(list(prefix))), ElementsAre("level1", "level1/a", "level1/b/c"));
  }

  const auto first = Must(list("prefix: 'level1' page_size: 2"));
  EXPECT_THAT(Names(first), ElementsAre("level1", "level1/a"));
  Must(world.Publish("deletes: 'level1/b/c'"));
  const auto second = Must(list("prefix: 'level1' page_token: '" + first.next_page_token() + "'"));
  EXPECT_THAT(Names(second), ElementsAre("level1/b/c"));
  EXPECT_EQ(second.next_page_token(), "");
  EXPECT_EQ(ErrorOf(list("page_token: 'nonsense'")).code, ErrorCode::kInvalidArgument);
}

TEST(Get, RefusesAReplyThatIsTooLarge) {
  TestWorld world;
  Must(world.Publish("puts " + Line("a", 1)));
  const auto get = [&](const char* text) {
    return Get(world.history(), Parse<v1::GetRequest>(text), {.get_bytes = 80});
  };
  EXPECT_TRUE(get("names: 'a'"));
  EXPECT_EQ(ErrorOf(get("names: ['a', 'a', 'a']")).code, ErrorCode::kResourceExhausted);
}

}  // namespace
}  // namespace curvecast
