// What `compare` says about many reports.
#pragma once

#include "report/document.hpp"
#include "report/series.hpp"

namespace samebits {

Document series_document(const Series& series);

}  // namespace samebits
