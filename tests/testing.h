/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The exit status by which a test program tells CTest that it could not run. */
enum { TEST_SKIPPED = 77 };
