#include "curvecast/core/world/assets/name.h"

#include <gmock/gmock.h>

#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

TEST(Name, FollowsTheRules) {
  for (const std::string& good : {std::string("a"), std::string("niveau/côte 🏁"),
                                  std::string("<b>'\""), std::string(255, 'x')}) {
    EXPECT_TRUE(CheckName(good)) << good;
  }
  for (const char* bad : {"", "/a", "a/", "a//b", "a/../b", ".", "a\nb", "a\x7f", "\xc2\x85",
                          "\xff", "\xc3", "\xe0\x80\xaf", "\xed\xa0\x80"}) {
    EXPECT_FALSE(CheckName(bad)) << Quoted(bad);
  }
  EXPECT_FALSE(CheckName(std::string(256, 'x')));
}

TEST(Name, IsQuotedSafely) {
  EXPECT_EQ(Quoted("é\n\xff"), "\"é\\x0a\\xff\"");
  EXPECT_LT(Quoted(std::string(100'000, 'x')).size(), 400);
}

}  // namespace
}  // namespace curvecast
