/* assimp reads through these callbacks, so that it sees the prepared bytes, and so that the model
 * lists whatever else it opens. */
#include "import/assimp/assimp.h"

#include "import/assimp/reader.h"
#include "import/isolate.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>

typedef struct file_system {
    struct aiFileIO callbacks;
    builder *out;
    const char *input_path;
    byte_span input;
} file_system;

typedef struct memory_file {
    struct aiFile callbacks;
    byte_span bytes;
    size_t position;
    uint8_t *owned;
} memory_file;

static size_t read_bytes(struct aiFile *handle, char *out, size_t size, size_t count)
{
    memory_file *file = (memory_file *)handle;
    size_t available = size ? (file->bytes.size - file->position) / size : 0;
    count = count < available ? count : available;
    if (count > 0) {
        memcpy(out, file->bytes.data + file->position, count * size);
    }
    file->position += count * size;
    return count;
}

static size_t tell(struct aiFile *handle)
{
    return ((memory_file *)handle)->position;
}

static size_t size_of(struct aiFile *handle)
{
    return ((memory_file *)handle)->bytes.size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    memory_file *file = (memory_file *)handle;
    offset += origin == aiOrigin_CUR   ? file->position
              : origin == aiOrigin_END ? file->bytes.size
                                       : 0;
    if (offset > file->bytes.size) {
        return aiReturn_FAILURE;
    }
    file->position = offset;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *callbacks, struct aiFile *handle)
{
    (void)callbacks;
    free(((memory_file *)handle)->owned);
    free(handle);
}

static struct aiFile *open_file(struct aiFileIO *callbacks, const char *path, const char *mode)
{
    (void)mode;
    file_system *system = (file_system *)callbacks;
    memory_file *file = builder_allocate(system->out, 1, sizeof *file);
    if (!file) {
        return NULL;
    }
    file->callbacks = (struct aiFile){
        .ReadProc = read_bytes, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    if (strcmp(path, system->input_path) == 0) {
        file->bytes = system->input;
    } else if (!source_read(system->out, path, SIZE_MAX, &file->owned, &file->bytes.size)) {
        file->bytes = without_bom((byte_span){file->owned, file->bytes.size});
    } else {
        close_file(callbacks, &file->callbacks);
        return NULL;
    }
    return &file->callbacks;
}

static const struct aiScene *import(builder *b, file_system *system, bool collada_names)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Or else assimp invents nodes for pivots, and meshes for bones. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, collada_names);
    /* Without assimp's validator, which refuses a whole file for one empty group. */
    const struct aiScene *scene =
        aiImportFileExWithProperties(system->input_path, 0, &system->callbacks, settings);
    aiReleasePropertyStore(settings);
    if (!scene) {
        BUILDER_FAIL(b, "assimp cannot read it: %s", aiGetErrorString());
    }
    return scene;
}

/* COLLADA's names may repeat, but its ids may not. */
static void read_cameras_by_id(builder *b, file_system *system)
{
    const struct aiScene *scene = import(b, system, false);
    if (scene) {
        assimp_read_cameras(b, scene);
        aiReleaseImport(scene);
    }
}

/* The scene is left for the end of the process, as assimp would free it a face at a time. */
static void read_model(builder *b, void *context)
{
    file_system *system = context;
    const struct aiScene *scene = import(b, system, true);
    if (scene) {
        assimp_read_materials(b, scene);
        /* An STL's normals are those of its facets, and would only keep vertices from welding. */
        model_part *parts = assimp_read_parts(b, scene, !has_extension(system->input_path, ".stl"));
        assimp_read_nodes(b, scene, parts);
        free(parts);
        bool certain = assimp_read_cameras(b, scene);
        if (!certain && (has_extension(system->input_path, ".dae") ||
                         has_extension(system->input_path, ".zae"))) {
            aiReleaseImport(scene);
            read_cameras_by_id(b, system);
        }
    }
    builder_require_triangles(b, b->model->instance_count);
}

bool assimp_knows(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strlen(dot) < MAXLEN && aiIsExtensionSupported(dot);
}

bool assimp_load(builder *b, const char *path, uint8_t *file, size_t size)
{
    file_system system = {{.OpenProc = open_file, .CloseProc = close_file},
                          b,
                          path,
                          assimp_prepare(b, path, file, size)};
    return !b->failed && isolate(b, read_model, &system);
}
