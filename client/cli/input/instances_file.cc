#include "curvecast/client/cli/input/instances_file.h"

#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/client/formats/text/decode_text.h"

namespace curvecast::cli {

Result<v1::RebaseRequest> ReadInstances(const std::string& path, const Arguments& arguments,
                                        const Source& source) {
  v1::RebaseRequest request;
  const auto read = ReadBytes(path).and_then(DecodeText).and_then([&](const std::string& text) {
    return ReadMessageJson(text, request);
  });
  if (!read) return Forward(read, path);
  if (request.has_moment())
    return InvalidArgument("{}: moment: give it with --at, --revision and --clock", path);
  auto moment = source.MomentOf(arguments);
  if (!moment) return Forward(moment);
  moment->set_clock(arguments.Text(kClock));
  *request.mutable_moment() = *moment;
  return request;
}

}  // namespace curvecast::cli
