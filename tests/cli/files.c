#include "harness.h"

#include <ftw.h>
#include <glob.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char scratch_template[] = "scratch-XXXXXX";
static char scratch[sizeof scratch_template];

int enter_scratch_folder(void **state)
{
    (void)state;
    memcpy(scratch, scratch_template, sizeof scratch);
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return chdir("..") == 0 ? nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS) : -1;
}

size_t count_files(void)
{
    glob_t found = {0};
    const size_t count = glob("*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

char *read_file(const char *path, size_t *size)
{
    struct stat info = {0};
    assert_int_equal(stat(path, &info), 0);
    const size_t length = (size_t)info.st_size;
    char *data = calloc(length + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_true(data && file);
    assert_int_equal(fread(data, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size) {
        *size = length;
    }
    return data;
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void assert_file_holds(const char *path, const char *text)
{
    char *data = read_file(path, NULL);
    assert_string_equal(data, text);
    free(data);
}

bool files_equal(const char *a, const char *b)
{
    size_t a_size;
    size_t b_size;
    char *a_data = read_file(a, &a_size);
    char *b_data = read_file(b, &b_size);
    const bool equal = a_size == b_size && memcmp(a_data, b_data, a_size) == 0;
    free(a_data);
    free(b_data);
    return equal;
}

picture read_png(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    rgb *pixels = calloc((size_t)image.width * image.height, sizeof *pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return (picture){image.width, image.height, pixels};
}

double share_differing(const char *a, const char *b)
{
    const picture first = read_png(a);
    const picture second = read_png(b);
    assert_true(first.width == second.width && first.height == second.height);
    const size_t count = (size_t)first.width * first.height;
    size_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        differing += memcmp(&first.at[i], &second.at[i], sizeof(rgb)) != 0;
    }
    free(first.at);
    free(second.at);
    return (double)differing / (double)count;
}

depth_map read_pfm(const char *path)
{
    size_t size;
    char *data = read_file(path, &size);
    assert_memory_equal(data, "Pf\n", 3);
    char *at = data + 3;
    depth_map map;
    map.width = (uint32_t)strtoul(at, &at, 10);
    map.height = (uint32_t)strtoul(at, &at, 10);
    assert_true(strtod(at, &at) == -1); /* Little-endian. */
    at++;

    const size_t row_size = map.width * sizeof *map.at;
    assert_int_equal(data + size - at, row_size * map.height);
    map.at = calloc(map.height, row_size);
    for (size_t y = map.height; y-- > 0; at += row_size) {
        memcpy(map.at + y * map.width, at, row_size);
    }
    free(data);
    return map;
}
