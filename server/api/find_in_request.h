#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// Calls `visit` with each message of type Wanted in `request`, at any depth outside its assets.
template <typename Wanted, typename Visit>
void FindInRequest(const google::protobuf::Message& request, const Visit& visit) {
  const auto* type = request.GetDescriptor();
  if (type == Wanted::descriptor()) return visit(static_cast<const Wanted&>(request));
  if (type == v1::Asset::descriptor()) return;
  const auto* reflection = request.GetReflection();
  for (int f = 0; f < type->field_count(); ++f) {
    const auto* field = type->field(f);
    if (field->message_type() == nullptr || field->is_map()) continue;
    if (field->is_repeated()) {
      for (int i = 0, size = reflection->FieldSize(request, field); i < size; ++i) {
        FindInRequest<Wanted>(reflection->GetRepeatedMessage(request, field, i), visit);
      }
    } else if (reflection->HasField(request, field)) {
      FindInRequest<Wanted>(reflection->GetMessage(request, field), visit);
    }
  }
}

}  // namespace curvecast
