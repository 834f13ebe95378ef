#pragma once

#include <string>

#include "curvecast/server/http/calls.h"
#include "curvecast/server/http/guard.h"
#include "curvecast/server/http/request_reader.h"

namespace curvecast::http {

// Decides what each request gets: a refusal, a file, a call or a WebSocket. Any thread may call it.
class Site {
 public:
  // `web_root` is as for FindWebFile.
  Site(Api& api, Guard guard, std::string web_root);

  // Answers a connection's requests, one after another, until it is to be closed.
  void Serve(Socket& socket);

 private:
  void Answer(const Exchange& exchange, RequestReader& reader) const;

  Api& api_;
  const Guard guard_;
  const std::string web_root_;
  JsonCodec json_;
};

}  // namespace curvecast::http
