/* --help, on standard output. */
#pragma once

#include "cli/command.h"

void help_print_program(const Program *program);
void help_print_command(const Program *program, const Command *command);

/* What every program's help and the man page say of inputs and exit statuses. */
extern const char help_inputs[], help_exit_status[];
