"""Which of the taught things are in a frame, and where: cells first, then a closer look."""
