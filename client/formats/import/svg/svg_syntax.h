#pragma once

// The small languages inside SVG's attributes. An error says "character N", counted from 1, and
// quotes the text there.

#include <string_view>
#include <vector>

#include "curvecast/client/formats/import/outline.h"

namespace curvecast {

// The subpaths of a `d` attribute, those that are only a point included.
[[nodiscard]] Result<std::vector<Outline>> ParseSvgPath(std::string_view text);

// A list of x, y pairs, as in `points` and `viewBox`.
[[nodiscard]] Result<std::vector<Vec2>> ParseSvgPairs(std::string_view text);

// A list of transforms, in the syntax of the attribute or of CSS. Empty is the identity.
[[nodiscard]] Result<Affine> ParseSvgTransform(std::string_view text, Vec2 viewport);

// A length in user units, of which an inch has 96. `whole` is what 100% means.
[[nodiscard]] Result<double> ParseSvgLength(std::string_view text, double whole);

// A `transform-origin`: one or two lengths, or words such as "center".
[[nodiscard]] Result<Vec2> ParseSvgOrigin(std::string_view text, Vec2 viewport);

// The step to which the numbers in `text` seem to be rounded, or 0 if they are all whole.
[[nodiscard]] double RoundingStepOf(std::string_view text);

// The CSS property `name`, which is "translate", "rotate" or "scale".
[[nodiscard]] Result<Affine> ParseSvgSingleTransform(std::string_view name, std::string_view text,
                                                     Vec2 viewport);

}  // namespace curvecast
