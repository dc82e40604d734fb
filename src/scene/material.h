/* How a surface scatters light. Its colour is kept apart, so that many colours share a material. */
#pragma once

#include <stdint.h>

typedef enum MaterialType {
    MATERIAL_LAMBERT, /* diffuse, lobe "lambert" */
    MATERIAL_BALL,    /* diffuse, lobe "ball" */
    MATERIAL_GLOSSY,
    MATERIAL_METAL,
    MATERIAL_GLASS,
    MATERIAL_EMISSIVE
} MaterialType;

/* Members that a type does not use are 0. Phong shading knows only the two diffuse types. */
typedef struct Material {
    uint32_t type;    /* a MaterialType */
    float exponent;   /* glossy; under phong, 0 means no highlight */
    float specular;   /* glossy, 0 to 1 */
    float reflective; /* phong, 0 to 1 */
    float fuzz;       /* metal, 0 to 1 */
    float ior;        /* glass */
} Material;

/* What a sphere looks like. */
typedef struct Surface {
    float color[3]; /* reflectance from 0 to 1; if emissive, colour times strength; 1 for glass */
    uint32_t material;
} Surface;
