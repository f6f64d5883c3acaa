"""The image arguments of LAUNCH lines, laid out as `ncpu_image` in ncpu.h."""

import struct

# Each order's number, and the position in a pixel of red, green, blue and alpha.
ORDERS = {
    "R": (0, "0---"),
    "A": (1, "---0"),
    "RG": (2, "01--"),
    "RA": (3, "0--1"),
    "RGBA": (5, "0123"),
    "BGRA": (6, "2103"),
    "ARGB": (7, "1230"),
    "INTENSITY": (8, "0000"),
    "LUMINANCE": (9, "000-"),
    "DEPTH": (13, "0---"),
    "ABGR": (19, "3210"),
}
# Each type's number, its bits, and the type of the buffer that holds the image.
TYPES = {
    "snorm8": (0, 8, "char"),
    "snorm16": (1, 16, "short"),
    "unorm8": (2, 8, "uchar"),
    "unorm16": (3, 16, "ushort"),
    "char": (7, 8, "char"),
    "short": (8, 16, "short"),
    "int": (9, 32, "int"),
    "uchar": (10, 8, "uchar"),
    "ushort": (11, 16, "ushort"),
    "uint": (12, 32, "uint"),
    "half": (13, 16, "half"),
    "float": (14, 32, "float"),
}
# The pixels between the end of a row and the start of the next.
GAP = 1
ABSENT = 128


def describe(order, kind, size):
    """Gives the word for the image's buffer, and the bytes of the image with a null pointer."""
    (order_number, places), (type_number, bits, element) = ORDERS[order], TYPES[kind]
    width, height, depth = [*size, 1, 1][:3]
    channels = int(max(places)) + 1
    row = (width + GAP) * channels
    fields = [0, row * bits // 8, row * height * bits // 8, width, height, depth, order_number, type_number, 0]
    fields += [ABSENT if place == "-" else int(place) * bits % 32 for place in places]
    fields += [order_number, type_number, channels * bits // 8, bits]
    return f"{element}[{row * height * depth - GAP * channels}]", struct.pack("3Q6I8B", *fields)
