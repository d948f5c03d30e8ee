add_library(vfr_edit_digging STATIC digging.c)
target_link_libraries(vfr_edit_digging PUBLIC vfr_query_subject)

foreach(subject shapes)
  vfr_add_test(edit_${subject} SOURCES test_${subject}.c LIBRARIES vfr_edit_digging)
endforeach()
