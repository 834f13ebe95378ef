#pragma once

// As it writes a string, a message checks that it is UTF-8, only to log a warning with the field's
// name. These builds log nothing, so this takes the checks and the names out of the generated
// sources. The check of what is read is another function.

#include "curvecast/v1/fields.h"

#define VerifyUtf8String(...) GetTagFieldNumber(0)
