foreach(module core gl image reader c_api)
  add_subdirectory(${module})
endforeach()
