"""Playing out seasons.

A batch of seasons is held in tables of the shape [block, row, lane]: a row is a team, a game or a
place, and each lane of each block is one season. Kernels draw nothing: they are given their luck.
"""
