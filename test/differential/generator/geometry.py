"""The range of a launch: sizes that leave tails in x and y for every width and tile."""

import math
from dataclasses import dataclass

FREE_SIZES = [(150, 21), (150, 21), (67, 9), (129, 5), (33, 18), (5, 40), (300,), (1031,), (61,)]
FREE_SIZES += [(70, 5, 3), (3, 4, 5), (256, 8), (1, 17), (531, 3)]
LOCAL_SIZES = [(64, 4), (16, 16), (7, 3), (200,), (64,), (37,), (128,), (5,), (1,), (33, 2), (1, 9)]
LOCAL_SIZES += [(8, 8), (32, 8), (4, 3, 2), (4, 4), (19, 2, 2), (1, 37), (1, 20, 2), (2, 8, 8), (3, 5)]
# The last two make ids cross 2^31 and 2^32.
OFFSETS = [1, 3, 16, 250, 2**31 - 21, 2**32 - 37]


@dataclass
class Geometry:
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    offset: tuple[int, ...]
    # The part of the range that has data, in three dimensions. The rest must return at once.
    extent: tuple[int, int, int]

    @property
    def items(self):
        return math.prod(self.extent)

    @property
    def group_size(self):
        return math.prod(self.local_size)

    @property
    def is_padded(self):
        return self.items < math.prod(self.global_size)

    def make_uneven(self, rng):
        """Takes work-items from the last groups."""
        pairs = zip(self.global_size, self.local_size, strict=True)
        self.global_size = tuple(whole - rng.randrange(part) for whole, part in pairs)

    def settings(self):
        named = {"global": self.global_size, "local": self.local_size, "offset": self.offset}
        return [f"{name}={'x'.join(map(str, sizes))}" for name, sizes in named.items() if sizes]


def choose_geometry(rng, needs_local_size, may_pad, min_groups):
    local_size = ()
    if needs_local_size or rng.random() < 0.3:
        local_size = rng.choice(LOCAL_SIZES)
        global_size = tuple(size * rng.randint(min_groups, 3) for size in local_size)
    else:
        global_size = rng.choice(FREE_SIZES)
    extent = global_size
    if may_pad and rng.random() < 0.4:
        extent = tuple(size - rng.randint(0, size // 3) for size in global_size)
    offset = tuple(rng.choice(OFFSETS) for _ in global_size) if rng.random() < 0.2 else ()
    return Geometry(global_size, local_size, offset, (*extent, 1, 1)[:3])
