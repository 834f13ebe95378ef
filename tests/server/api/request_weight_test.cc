#include "curvecast/server/api/request_weight.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <gtest/gtest.h>

#include "curvecast/v1/catalog.pb.h"

namespace curvecast {
namespace {

TEST(RequestWeight, ATailThatClaimsToBeLongDoesNotExcuseEmptyElements) {
  v1::PublishRequest request;
  for (int i = 0; i < 200'000; ++i) request.add_puts();
  const std::string empty_puts = request.SerializeAsString();
  // One more put, of 2^28 bytes by its own account, whose name claims twice that.
  const std::string tail =
      empty_puts[0] + std::string("\x80\x80\x80\x80\x01\x0a\x80\x80\x80\x80\x02");

  for (const std::string& bytes : {empty_puts, empty_puts + tail}) {
    google::protobuf::io::ArrayInputStream stream(bytes.data(), static_cast<int>(bytes.size()),
                                                  /*block_size=*/4096);
    const RequestWeight weight = Weigh(stream, *v1::PublishRequest::descriptor());
    EXPECT_EQ(weight.bytes, bytes.size());
    const Result<> held = HoldForParsing(weight, {});
    ASSERT_FALSE(held);
    EXPECT_NE(held.error().message.find("nearly all empty"), std::string::npos);
  }
}

}  // namespace
}  // namespace curvecast
