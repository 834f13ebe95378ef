#pragma once

// The base class of every message. The runtime's libraries are built on Protobuf's lite runtime,
// which has no reflection, and everything else on the full one.

#include <typeinfo>

#ifdef CURVECAST_LITE
#include <google/protobuf/message_lite.h>
#else
#include <google/protobuf/message.h>
#endif

namespace curvecast {

#ifdef CURVECAST_LITE
using Message = google::protobuf::MessageLite;
#else
using google::protobuf::Message;
#endif

// The WebAssembly build has no RTTI.
[[nodiscard]] inline bool AreOfOneType(const Message& a, const Message& b) {
#ifdef __cpp_rtti
  return typeid(a) == typeid(b);
#else
  return a.GetTypeName() == b.GetTypeName();
#endif
}

}  // namespace curvecast
