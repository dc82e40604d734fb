#include "base/angle.h"

#include <math.h>

double sin_degrees(double degrees) {
    /* remainder() and the reflections are exact, so multiples of 180 give exactly 0. */
    double reduced = remainder(degrees, 360);
    if (fabs(reduced) > 90)
        reduced = copysign(180, reduced) - reduced;
    if (fabs(reduced) == 90)
        return copysign(1, reduced);

    const double x = reduced * (M_PI / 180);
    double series = 1;
    for (int n = 24; n >= 2; n -= 2)
        series = 1 - series * x * x / (n * (n + 1));
    return x * series;
}

double cos_degrees(double degrees) { return sin_degrees(90 - fabs(remainder(degrees, 360))); }

double tan_degrees(double degrees) { return sin_degrees(degrees) / cos_degrees(degrees); }
