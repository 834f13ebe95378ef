#include "curvecast/client/client.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/bare_server.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

constexpr int kMoversInCall = 1'000;

// A caller that asks every tick has the names from its first reply.
template <bool kKnowsNames>
class SceneCall {
 public:
  SceneCall() {
    Must(client_.Publish(LevelOfMovers(3, kMoversInCall)));
    request_.set_prefix("level");
    if (kKnowsNames) {
      request_.set_known_revision(Must(client_.SampleScene(request_)).stamp().revision());
    }
    reply_bytes_ = Must(client_.SampleScene(request_)).ByteSizeLong();
  }

  void Sample() {
    const auto reply = Must(client_.SampleScene(request_));
    if (reply.groups().empty() || reply.groups(0).samples().value_size() != 3 * kMoversInCall) {
      throw std::runtime_error("movers are missing");
    }
  }

  void MoveBytes() { bare_.Call(request_.ByteSizeLong(), reply_bytes_); }

  // The same bytes, of which the names are strings that must be made, parsed and freed.
  void MoveStrings() {
    constexpr size_t kNameBytes = std::string_view("level/car00000").size();
    constexpr size_t kFramingBytes = 2;
    bare_.Call(request_.ByteSizeLong(), reply_bytes_ - kMoversInCall * (kNameBytes + kFramingBytes),
               kMoversInCall, kNameBytes);
  }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  BareServer bare_;
  v1::SampleSceneRequest request_;
  size_t reply_bytes_ = 0;
};

template <typename Call>
bool AddCall(const char* name) {
  return AddComparison<Call>({.name = name,
                              .work = &Call::Sample,
                              .baseline_name = "a call with the same bytes",
                              .baseline = &Call::MoveBytes,
                              .target = TimesItsTime(2)});
}

const bool kCallsAdded =
    AddCall<SceneCall<true>>("1,000 movers in one call, names known") &&
    AddCall<SceneCall<false>>("1,000 movers in one call, with their names") &&
    AddComparison<SceneCall<false>>({.name = "1,000 movers in one call, beside as many strings",
                                     .work = &SceneCall<false>::Sample,
                                     .baseline_name = "a call with the same strings",
                                     .baseline = &SceneCall<false>::MoveStrings,
                                     .target = TimesItsTime(2)});

}  // namespace
}  // namespace curvecast::bench
