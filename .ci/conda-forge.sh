# shellcheck shell=bash
# Source this to make the shell use conda-forge's lavapipe, which has mesh shaders, and its
# validation layer. Programs need no rebuild:
#
#     (. .ci/conda-forge.sh && build/bin/draw_test)
#
# A build folder configured in that shell also takes conda-forge's meshoptimizer and shaderc. The
# packages are installed once, by micromamba, into WINNOW_CONDA.

WINNOW_CONDA=${WINNOW_CONDA:-${XDG_CACHE_HOME:-$HOME/.cache}/winnow/conda-forge}

if [[ ! -s $WINNOW_CONDA/layers/validation.json ]]; then
    micromamba create -q -y -p "$WINNOW_CONDA" --override-channels -c conda-forge \
        mesa-lavapipe vulkan-validation-layers meshoptimizer shaderc || return
    # The manifest names a bare library, for which the loader would find the system's layer.
    mkdir -p "$WINNOW_CONDA/layers"
    sed "s|\"libVkLayer|\"$WINNOW_CONDA/lib/libVkLayer|" \
        "$WINNOW_CONDA/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json" \
        >"$WINNOW_CONDA/layers/validation.json" || return
fi

VK_DRIVER_FILES=$WINNOW_CONDA/share/vulkan/icd.d/lvp_icd.$(uname -m).json
export VK_DRIVER_FILES
export VK_ICD_FILENAMES=$VK_DRIVER_FILES # The older name.
export VK_LAYER_PATH=$WINNOW_CONDA/layers
export VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1 # Or the layer misses shaders' hazards.
export meshoptimizer_ROOT=$WINNOW_CONDA VULKAN_SDK=$WINNOW_CONDA

# Debian 12's glslc gives the load of a pointer the alignment of what it points to. Too small a
# promise is harmless, but this layer reports it. Unset this for shaders that conda-forge's compiled.
export VK_LAYER_MESSAGE_ID_FILTER=VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314,\
VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06849

# The driver and the layer need a newer one than a program may already have loaded.
export LD_PRELOAD=$WINNOW_CONDA/lib/libstdc++.so.6
