#include "curvecast/server/store/location.h"

#include <gmock/gmock.h>

#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

// Relative locations lie in a folder of the test's own.
class StoreLocation : public testing::Test {
 protected:
  StoreLocation() { std::filesystem::current_path(folder_.path()); }
  void TearDown() override { std::filesystem::current_path(before_); }

  std::filesystem::path before_ = std::filesystem::current_path();
  ScratchFolder folder_;
};

TEST_F(StoreLocation, AMistypedDatabaseIsRefusedAndNotQuoted) {
  const std::string nowhere = "?host=" + folder_.path().string();
  const std::string locations[] = {
      "postgres:/me:hunter2@host/db",
      "postgres:me:hunter2@host/db",
      "postgresql//me:hunter2@host/db",
      "postgres/me:hunter2@host/db",
      "me:hunter2@host/db",
      "me:hunter2/x@host/db",
      " postgres://me:hunter2@host/db",
      "POSTGRES://me:hunter2@host/db",
      "postgres:/host/db",
      "postgres//host/db",
      "me@host/db",
      "host:5432/db",
      "host=db user=me",
      "password=hunter2 host=a://b",
      "postgresql://me:hunter2/db" + nowhere,
      "postgresql:///db&password=hunter2" + nowhere,
  };
  for (const std::string& location : locations) {
    const Error error = ErrorOf(OpenStore(location));
    EXPECT_EQ(error.code, ErrorCode::kInvalidArgument) << location;
    EXPECT_THAT(error.message, testing::Not(testing::HasSubstr("hunter2")));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(StoreLocation, AnUnusualFolderIsStillAFolder) {
  for (const char* location :
       {"postgres", "backups/12:30", "./12:30", "home/me@work/store", "./a=b"}) {
    EXPECT_TRUE(OpenStore(location)) << location;
    EXPECT_TRUE(std::filesystem::exists(folder_.path() / location / "catalog.sqlite")) << location;
  }
}

}  // namespace
}  // namespace curvecast
