/* What `spherule render` and `spherule-mpi render` have in common. */
#pragma once

#include "cli/command.h"

#define RENDER_SYNOPSIS "INPUT [-o FILE]... [options]"

extern const OptionGroup *const render_groups[];
