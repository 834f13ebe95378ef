#include "curvecast/server/api/metrics.h"

#include <google/protobuf/descriptor.h>
#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <unordered_map>

#include "curvecast/core/world/sync/methods.h"
#include "curvecast/server/api/code_names.h"
#include "curvecast/server/catalog/watchers.h"

namespace curvecast {
namespace {

// Finding a series by its labels costs far more than counting, so each is found once.
struct Method {
  std::string name;
  prometheus::Histogram* seconds = nullptr;
  // Null until a call has ended with that code.
  std::array<std::atomic<prometheus::Counter*>, kCodeNames.size()> by_code{};
};

prometheus::MetricFamily Gauge(const char* name, const char* help, double value) {
  prometheus::MetricFamily family{name, help, prometheus::MetricType::Gauge};
  family.metric.emplace_back().gauge.value = value;
  return family;
}

}  // namespace

struct Metrics::Calls {
  void Add(const ServiceMethod& described) {
    const prometheus::Histogram::BucketBoundaries bounds = {
        1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30};
    Method& method = by_request[described.request->GetDescriptor()];
    method.name = described.name;
    method.seconds = &seconds.Add({{"method", method.name}}, bounds);
    CounterOf(method, 0);
  }

  // Threads that race here get the same counter from the family.
  prometheus::Counter& CounterOf(Method& method, size_t code) {
    auto& counter = method.by_code.at(code);
    if (counter == nullptr) {
      counter = &total.Add({{"method", method.name}, {"code", kCodeNames.at(code)}});
    }
    return *counter;
  }

  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& total =
      prometheus::BuildCounter()
          .Name("curvecast_calls_total")
          .Help("Calls that have ended, on either port.")
          .Register(registry);
  prometheus::Family<prometheus::Histogram>& seconds = prometheus::BuildHistogram()
                                                           .Name("curvecast_call_seconds")
                                                           .Help("How long calls took.")
                                                           .Register(registry);
  // Each method has a type of request to itself.
  std::unordered_map<const google::protobuf::Descriptor*, Method> by_request;
};

Metrics::Metrics() : calls_(std::make_unique<Calls>()) {
  for (const ServiceMethod& method : ServiceMethods()) calls_->Add(method);
}

Metrics::~Metrics() = default;

void Metrics::Record(const google::protobuf::Message& request, const Result<>& outcome,
                     std::chrono::duration<double> took) {
  Method& method = calls_->by_request.at(request.GetDescriptor());
  method.seconds->Observe(took.count());
  calls_->CounterOf(method, outcome ? 0 : static_cast<size_t>(outcome.error().code)).Increment();
}

std::string Metrics::Text(const Catalog& catalog, const Watchers& watchers, size_t bakes,
                          size_t held_bytes) const {
  google::protobuf::RepeatedPtrField<v1::Watcher> listed;
  watchers.CopyTo(listed);
  const uint64_t revision = catalog.Read().revision();
  uint64_t least_sent = revision;
  size_t behind = 0;
  for (const v1::Watcher& watcher : listed) {
    least_sent = std::min(least_sent, watcher.sent_revision());
    behind += watcher.sent_revision() < revision ? 1 : 0;
  }

  std::vector<prometheus::MetricFamily> families = calls_->registry.Collect();
  families.insert(
      families.end(),
      {Gauge("curvecast_revision", "The newest revision that this node has.", revision),
       Gauge("curvecast_store_healthy", "1 while the store works.", catalog.Health() ? 1 : 0),
       Gauge("curvecast_bulk_calls", "Bulk calls that are running.", bakes),
       Gauge("curvecast_call_memory_bytes", "What calls have drawn from --max-memory.", held_bytes),
       Gauge("curvecast_watchers", "Open watches.", listed.size()),
       Gauge("curvecast_watchers_behind", "Watches not yet sent the newest revision.", behind),
       Gauge("curvecast_watcher_lag_revisions", "Revisions not yet sent to the slowest watch.",
             revision - least_sent)});
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace curvecast
