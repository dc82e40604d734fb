/* The columns that table.h promises, from the names that files really use. */
#pragma once

#include "io/particles/frame.h"

/* 0, 1 or 2 if `name` is a spelling of x, y or z, else -1. */
int standard_axis(Span name);

/* The columns that a vector of this name and width stands for, or NULL. */
const char *const *standard_components(Span name, uint64_t width);

/* Renames the standard columns and sets their kinds. Fails unless x, y and z are among them. */
spherule_status standard_name_columns(Frame *frame, spherule_error *error);
