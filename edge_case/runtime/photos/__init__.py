"""From photos as people have them to the pixels that a graph takes."""
