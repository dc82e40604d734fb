// demo:diffuse, drawn the way that ray-tracing tutorials teach: objects behind virtual calls, a
// Mersenne Twister, rejection sampling and recursion, on one thread.
#include "pfm.h"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <memory>
#include <random>
#include <vector>

namespace {

struct Vec3 {
    float x, y, z;
};

Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct Ray {
    Vec3 origin, direction;
};

struct Hit {
    float t;
    Vec3 point, normal;
};

class Shape {
  public:
    virtual ~Shape() = default;
    virtual bool hit(const Ray &ray, float t_min, float t_max, Hit &hit) const = 0;
};

class Sphere : public Shape {
  public:
    Sphere(Vec3 center, float radius) : center(center), radius(radius) {}

    bool hit(const Ray &ray, float t_min, float t_max, Hit &hit) const override {
        const Vec3 offset = ray.origin - center;
        const float a = dot(ray.direction, ray.direction);
        const float half_b = dot(offset, ray.direction);
        const float discriminant = half_b * half_b - a * (dot(offset, offset) - radius * radius);
        if (discriminant < 0)
            return false;
        const float root = std::sqrt(discriminant);
        float t = (-half_b - root) / a;
        if (t <= t_min)
            t = (-half_b + root) / a;
        if (t <= t_min || t >= t_max)
            return false;
        hit.t = t;
        hit.point = ray.origin + t * ray.direction;
        hit.normal = (1 / radius) * (hit.point - center);
        return true;
    }

  private:
    Vec3 center;
    float radius;
};

class ShapeList : public Shape {
  public:
    void add(std::unique_ptr<Shape> shape) { shapes.push_back(std::move(shape)); }

    bool hit(const Ray &ray, float t_min, float t_max, Hit &hit) const override {
        bool found = false;
        for (const auto &shape : shapes)
            if (shape->hit(ray, t_min, t_max, hit)) {
                found = true;
                t_max = hit.t;
            }
        return found;
    }

  private:
    std::vector<std::unique_ptr<Shape>> shapes;
};

class Tracer {
  public:
    explicit Tracer(const Shape &world) : world(world) {}

    Vec3 pixel(int x, int y, int width, int height, int samples) {
        const float step = 3 / float(height); // the frame is 3 high at a distance of 1
        Vec3 sum{0, 0, 0};
        for (int sample = 0; sample < samples; sample++) {
            const float right = (float(x) + uniform() - float(width) / 2) * step;
            const float up = (float(y) + uniform() - float(height) / 2) * step;
            sum = sum + radiance({{0, 0, 0}, {right, up, -1}}, 50);
        }
        return (1 / float(samples)) * sum;
    }

    unsigned long long rays() const { return ray_count; }

  private:
    float uniform() { return distribution(generator); }

    Vec3 point_in_ball() {
        for (;;) {
            const Vec3 point{2 * uniform() - 1, 2 * uniform() - 1, 2 * uniform() - 1};
            if (dot(point, point) < 1)
                return point;
        }
    }

    Vec3 radiance(const Ray &ray, int bounces_left) { // NOLINT(misc-no-recursion)
        ray_count++;
        Hit hit;
        if (world.hit(ray, 0.001F, std::numeric_limits<float>::infinity(), hit)) {
            if (bounces_left == 0)
                return {0, 0, 0};
            return 0.5F * radiance({hit.point, hit.normal + point_in_ball()}, bounces_left - 1);
        }
        const float blend =
            (ray.direction.y / std::sqrt(dot(ray.direction, ray.direction)) + 1) / 2;
        return (1 - blend) * Vec3{1, 1, 1} + blend * Vec3{0.5F, 0.7F, 1};
    }

    const Shape &world;
    std::mt19937 generator; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must repeat
    std::uniform_real_distribution<float> distribution;
    unsigned long long ray_count = 0;
};

int positive(const char *text) {
    const long value = std::strtol(text, nullptr, 10);
    return value > 0 && value <= 32768 ? int(value) : 0;
}

} // namespace

int main(int argc, char **argv) {
    const int width = argc == 5 ? positive(argv[1]) : 0;
    const int height = argc == 5 ? positive(argv[2]) : 0;
    const int samples = argc == 5 ? positive(argv[3]) : 0;
    if (width == 0 || height == 0 || samples == 0) {
        std::fputs("usage: tutorial_tracer WIDTH HEIGHT SAMPLES OUTPUT.pfm\n", stderr);
        return 2;
    }
    ShapeList world;
    world.add(std::make_unique<Sphere>(Vec3{0, 0, -1}, 0.5F));
    world.add(std::make_unique<Sphere>(Vec3{0, -100.5F, -1}, 100.0F));
    Tracer tracer(world);
    std::vector<float> picture;
    picture.reserve(3 * size_t(width) * size_t(height));

    const auto start = std::chrono::steady_clock::now();
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const Vec3 color = tracer.pixel(x, y, width, height, samples);
            picture.insert(picture.end(), {color.x, color.y, color.z});
        }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    if (!pfm_write(argv[4], width, height, picture.data())) {
        std::perror(argv[4]);
        return 1;
    }
    std::printf("{\"rays\": %llu, \"render_seconds\": %.6f, \"mrays_per_second\": %.3f}\n",
                tracer.rays(), elapsed.count(), double(tracer.rays()) / elapsed.count() / 1e6);
    return 0;
}
