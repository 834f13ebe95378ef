add_executable(curvecast-example-game)
curvecast_sources(curvecast-example-game .)
target_link_libraries(curvecast-example-game PRIVATE curvecast::client)
