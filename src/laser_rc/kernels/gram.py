"""Sums of products of small whole numbers: exact, and many times quicker than in floating point."""

from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.kernels.lanes import PART, load, pair_product, store

_LARGEST = 8191
_PAIRS_AT_ONCE = 128
_ROWS = 8


@kernel
def _add_products(x: Any, origin: Any, sums: Any, products: Any) -> bool:
    """Two samples share a 32-bit word, which the processor multiplies and adds in one step."""
    nodes, columns = x.shape[1], len(products) // PART
    words = np.zeros((_PAIRS_AT_ONCE, len(products)), np.uint32)
    zero, totals = np.zeros((1, PART), np.uint32), np.empty((_ROWS, PART), np.uint32)
    signed, extremes = totals.view(np.int32), np.zeros(nodes, np.float32)
    for first in range(0, len(x), 2 * _PAIRS_AT_ONCE):
        pairs = min(_PAIRS_AT_ONCE, (len(x) - first + 1) // 2)
        for pair in range(pairs):
            even = x[first + 2 * pair]
            odd = x[first + 2 * pair + 1] if first + 2 * pair + 1 < len(x) else origin
            for node in range(nodes):
                a, b = even[node] - origin[node], odd[node] - origin[node]
                is_whole = (np.rint(even[node]) == even[node]) & (np.rint(odd[node]) == odd[node])
                extreme = max(abs(a), abs(b)) if is_whole else np.float32(np.inf)
                extremes[node] = extreme if extreme > extremes[node] else extremes[node]
                words[pair, node] = (np.int32(a) & 0xFFFF) | (np.int32(b) << 16)
                sums[node] += a + b
        largest = max(extremes.max(), 1.0)
        if largest > _LARGEST:
            return False
        before_overflow = int((2**31 - 1) // (2.0 * largest * largest))
        for row in range(0, nodes, _ROWS):
            for column in range(row // PART, columns):
                for start in range(0, pairs, before_overflow):
                    a0 = a1 = a2 = a3 = a4 = a5 = a6 = a7 = load(zero, 0, PART)
                    for pair in range(start, min(start + before_overflow, pairs)):
                        others = load(words, pair * columns + column, PART)
                        own = words[pair, row:]
                        a0 += pair_product(others, own[0])
                        a1 += pair_product(others, own[1])
                        a2 += pair_product(others, own[2])
                        a3 += pair_product(others, own[3])
                        a4 += pair_product(others, own[4])
                        a5 += pair_product(others, own[5])
                        a6 += pair_product(others, own[6])
                        a7 += pair_product(others, own[7])
                    for place, total in enumerate((a0, a1, a2, a3, a4, a5, a6, a7)):
                        store(totals, place, total)
                    for place in range(_ROWS):
                        target = products[row + place, column * PART :]
                        for lane in range(PART):
                            target[lane] += signed[place, lane]
    for row in range(nodes):
        for column in range(row):
            products[row, column] = products[column, row]
    return True


def sums_of_counts(x: Floats, origin: Floats) -> tuple[Floats, Floats] | None:
    """With d = x − origin for whole `origin`: d's column sums and dᵀd.

    None unless all of d are whole and small, as the photon counts of a small laser are.
    """
    nodes = x.shape[1]
    sums, products = np.zeros(nodes), np.zeros((-(-nodes // PART) * PART,) * 2)
    if not _add_products(np.ascontiguousarray(x), origin, sums, products):
        return None
    return sums, products[:nodes, :nodes]
