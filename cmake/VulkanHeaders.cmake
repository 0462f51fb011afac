# Only the headers: Vulkan's functions come from the host's vkGetInstanceProcAddr.
find_path(WINNOW_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h
  HINTS ENV VULKAN_SDK PATH_SUFFIXES include Include)
