add_library(curvecast_formats STATIC)
add_library(curvecast::formats ALIAS curvecast_formats)
curvecast_sources(curvecast_formats .)
target_link_libraries(curvecast_formats PUBLIC curvecast::world)
