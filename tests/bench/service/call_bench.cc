#include "curvecast/client/client.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/bare_server.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

class OneSample {
 public:
  OneSample() {
    v1::PublishRequest publish;
    *publish.add_puts() = WalkAsset("level/path");
    Must(client_.Publish(publish));
    v1::SampleQuery& query = *request_.add_queries();
    query.mutable_target()->set_name("level/path");
    query.add_at(100);
  }

  void Sample() {
    if (Must(client_.Sample(request_)).results(0).samples().value_size() != 3) {
      throw std::runtime_error("the reply has no sample");
    }
  }

  void CallEmpty() { bare_.Call(); }

 private:
  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  BareServer bare_;
  v1::SampleRequest request_;
};

const bool kCallRows = AddComparison<OneSample>({.name = "One sample over gRPC",
                                                 .work = &OneSample::Sample,
                                                 .baseline_name = "an empty call",
                                                 .baseline = &OneSample::CallEmpty,
                                                 .target = TimesItsTime(1.2)});

}  // namespace
}  // namespace curvecast::bench
