#include "curvecast/server/api/low_priority_stream.h"

#include <gtest/gtest.h>

#include <thread>

#include "curvecast/tests/support/messages.h"
#include "curvecast/v1/moment.pb.h"

namespace curvecast {
namespace {

using Stream = LowPriorityStream<v1::Stamp>;

v1::Stamp Numbered(int number) {
  v1::Stamp message;
  message.set_revision(number);
  return message;
}

TEST(LowPriorityStream, SendsEverythingInOrderBeforeTheMakersFailure) {
  const auto caller = std::this_thread::get_id();
  const auto make = [&](const Stream::Sink& sink) -> Result<> {
    EXPECT_NE(std::this_thread::get_id(), caller);
    for (int i = 0; i < 50; ++i) Must(sink(Numbered(i)));
    return InvalidArgument("no more");
  };
  int sent = 0;
  const auto send = [&](const v1::Stamp& message) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(message.revision(), sent++);
    return Result<>();
  };
  EXPECT_EQ(ErrorOf(Stream::Run(make, send)).message, "no more");
  EXPECT_EQ(sent, 50);
}

TEST(LowPriorityStream, AFailedSendStopsAMakerThatIsOnlyAFewAhead) {
  int made = 0;
  const auto make = [&](const Stream::Sink& sink) {
    while (sink(Numbered(made))) ++made;
    return Result<>();
  };
  const auto refuse = [](const v1::Stamp&) -> Result<> { return InvalidArgument("gone"); };
  EXPECT_EQ(ErrorOf(Stream::Run(make, refuse)).message, "gone");
  EXPECT_LE(made, 4);
}

}  // namespace
}  // namespace curvecast
