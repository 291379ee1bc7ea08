# The man page and bash's completion, which the command prints from its own tables.
if(NOT REEL_INSTALL OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
  return()
endif()
add_custom_command(OUTPUT reel.1 reel.bash
  COMMAND reel_command manual > reel.1
  COMMAND reel_command completion bash > reel.bash
  DEPENDS reel_command reel_subcommands COMMENT "Writing the man page and the completion")
add_custom_target(reel_shell_help ALL DEPENDS reel.1 reel.bash)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/reel.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/reel.bash" RENAME reel
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
