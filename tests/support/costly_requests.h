#pragma once

// Requests that ask for far more than their size, and the assets that they are about.

#include <string>

#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/nearest.pb.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/sample.pb.h"

namespace curvecast::costly {

// A circle of radius 1,000 about the origin.
v1::Asset Ring(const std::string& name, int points);

// "ring", of 10,000 points; "lane", with one marker; and "progress", a track of 5,000 keys.
v1::PublishRequest Level();

// So many tracks, which share `bytes` of empty keys. It is held in binary form, to be cheap here.
v1::PublishRequest EmptyKeys(size_t bytes, int tracks);
// The same for one track, as JSON.
std::string EmptyKeysJson(size_t bytes);

// A short line with so many markers.
v1::Asset Marked(const std::string& name, int markers);

v1::GetRequest RingAgainAndAgain(int times);
v1::BakeRibbonsRequest FinestRibbon();
// Each is on "lane", by "progress".
v1::SampleRequest InlineMovers(int count);
v1::NearestRequest CentreOfTheRing(int times);

}  // namespace curvecast::costly
