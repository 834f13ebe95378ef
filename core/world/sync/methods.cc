#include "curvecast/core/world/sync/methods.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <vector>

#include "curvecast/v1/service.pb.h"

namespace curvecast {
namespace {

std::vector<ServiceMethod> ReadServiceMethods() {
  // Nothing else refers to the file's descriptor, so the linker would leave it out.
  [[maybe_unused]] const void* const volatile linked =
      &descriptor_table_curvecast_2fv1_2fservice_2eproto;
  const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
      "curvecast/v1/service.proto");
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  std::vector<ServiceMethod> methods;
  for (int s = 0; s < file->service_count(); ++s) {
    const std::string service(file->service(s)->full_name());
    for (int m = 0; m < file->service(s)->method_count(); ++m) {
      const auto& method = *file->service(s)->method(m);
      const std::string name(method.name());
      methods.push_back({methods.size(), service, name, fmt::format("/{}/{}", service, name),
                         method.server_streaming(), factory->GetPrototype(method.input_type()),
                         factory->GetPrototype(method.output_type())});
    }
  }
  return methods;
}

}  // namespace

std::span<const ServiceMethod> ServiceMethods() {
  // Never destroyed: another thread may still be in a call when the program exits.
  static const auto* const methods = new std::vector(ReadServiceMethods());
  return *methods;
}

const ServiceMethod& MethodFor(const google::protobuf::Message& request) {
  // Asking each method's request for its descriptor on every call would be slow.
  static const auto* const types = [] {
    auto* all = new std::vector<const google::protobuf::Descriptor*>();
    for (const ServiceMethod& method : ServiceMethods())
      all->push_back(method.request->GetDescriptor());
    return all;
  }();
  return ServiceMethods()[std::ranges::find(*types, request.GetDescriptor()) - types->begin()];
}

}  // namespace curvecast
