/* Trigonometry in degrees for setting a scene up. The C library's results differ between machines
 * in the last bit, and a camera's last bit reaches the picture. */
#pragma once

double sin_degrees(double degrees);
double cos_degrees(double degrees);
double tan_degrees(double degrees);
