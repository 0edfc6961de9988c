samebits_unit_test(core_test SOURCES numbers_test.cpp report_json_test.cpp statistics_test.cpp LINK samebits_core)
