# The page's links lead into the source tree. Doxygen gets only their text, and links each header's
# name to the header's reference page by itself.
s/\[([^]]+)\]\([^)]+\)/\1/g
