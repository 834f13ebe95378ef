#pragma once

#include <string>

#include "curvecast/server/http/calls.h"

namespace curvecast::http {

// Answers POST /v1/import with the assets that some files make, and publishes nothing. It needs a
// token that may write, has the limits of a publish, and reads no file of the server's.
void AnswerImport(const Exchange& exchange, std::string_view body);

}  // namespace curvecast::http
