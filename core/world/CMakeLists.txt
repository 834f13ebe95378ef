find_package(ZLIB REQUIRED)

curvecast_library(world world HEADERS
  mover_set.h view.h sync/clock_estimator.h sync/mirror.h sync/pack.h)
curvecast_sources(curvecast_world . assets queries sync)
target_link_libraries(curvecast_world
  PUBLIC curvecast::core curvecast_messages Threads::Threads
  PRIVATE ZLIB::ZLIB)
