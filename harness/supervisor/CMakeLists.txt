samebits_library(samebits_supervisor
  SOURCES child.cpp evidence_folder.cpp interrupt.cpp lane.cpp progress.cpp replay.cpp report_file.cpp rounds.cpp
          session.cpp shrink.cpp station.cpp suite.cpp watchdog.cpp worker_link.cpp
  LINK samebits_core samebits_io samebits_machine samebits_report)
