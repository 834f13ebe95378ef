find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(hwy REQUIRED)

add_library(curvecast_core STATIC)
add_library(curvecast::core ALIAS curvecast_core)
curvecast_sources(curvecast_core . math curves tracks motion bake)
target_link_libraries(curvecast_core PUBLIC fmt::fmt tl::expected PRIVATE hwy::hwy)
