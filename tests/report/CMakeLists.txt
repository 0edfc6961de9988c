samebits_unit_test(report_test
  SOURCES comparison_test.cpp files_test.cpp formats_test.cpp samples.cpp series_test.cpp
  LINK samebits_report)
