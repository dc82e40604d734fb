/* Chemical symbols. */
#pragma once

enum { ELEMENT_COUNT = 118 };

/* The atomic number of a symbol in any letter case, or 0 if it is none. */
int element_number(const char *symbol);

/* The symbol of an atomic number, or NULL if it is none. */
const char *element_symbol(int number);
