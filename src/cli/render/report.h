/* The end of a run: --stats and the one-line summary. */
#pragma once

#include "cli/render/run.h"

spherule_status report_run(const Run *run, spherule_error *error);
