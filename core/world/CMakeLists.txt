find_package(ZLIB REQUIRED)

add_library(curvecast_world STATIC)
add_library(curvecast::world ALIAS curvecast_world)
curvecast_sources(curvecast_world . assets queries sync)
target_link_libraries(curvecast_world
  PUBLIC curvecast::core curvecast_messages Threads::Threads
  PRIVATE ZLIB::ZLIB)
