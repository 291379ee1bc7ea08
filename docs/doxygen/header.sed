# Adapts a header for Doxygen. No rule adds a line, so that warnings have the right line numbers.

# Doxygen gives a comment to only one field of a declaration such as "int32_t x, y;".
s|^  (\w+) (\w+), (\w+); +(/\*\*<.*)|  \1 \2; \4 \1 \3; \4|

# The sentences about threads and failures each start a paragraph.
s,^( *///| \* ) Thread:,\1 <p><b>Thread:</b>,
s,^( *///| \* ) Fails ,\1 <p><b>Fails</b> ,

# The word Vulkan means the API, and is no link to the class of that name.
\,^ *(///|/?\*),s/ Vulkan([ .,])/ %Vulkan\1/g

# Doxygen would silently skip the C functions of a header that has no @file comment.
1{/@file/!s,^,/** @file */ ,}
