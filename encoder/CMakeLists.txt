foreach(module packets convert ffmpeg animation audio outputs pipeline recorder export c_api)
  add_subdirectory(${module})
endforeach()
