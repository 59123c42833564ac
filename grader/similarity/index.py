"""An inverted index from features to the submissions that have them, weighted by rarity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grader.similarity.features import Features

Floats = NDArray[np.float64]
# What so many wrote is not rare in a class of any size. This also bounds the work for each feature.
MAX_SHARERS = 150


def rarity(sharers: NDArray[np.int32], among: int) -> Floats:
    """1 for what at most two wrote, falling to 0 for what most wrote."""
    # Three can copy together, and in a tiny class that is not yet "most".
    too_many = min(max(among // 2 + 1, min(among, 4), 3), MAX_SHARERS)
    weights: Floats = np.log(too_many / np.clip(sharers, 2, too_many)) / np.log(too_many / 2)
    return weights


class FeatureIndex:
    """`sets` are those of the class, then those of the archives."""

    def __init__(self, sets: Sequence[Features], class_size: int, starter: Features) -> None:
        features = np.concatenate(sets)
        owners = np.repeat(np.arange(len(sets), dtype=np.int32), [len(each) for each in sets])
        order = np.argsort(features)
        features, self._owners = features[order], owners[order]
        is_first = np.ones(len(features), bool)
        is_first[1:] = features[1:] != features[:-1]
        self._features = features[is_first]
        self._starts = np.flatnonzero(is_first)
        self._sharers = np.diff(self._starts, append=len(features)).astype(np.int32)
        # For each entry of `_owners`, the place of its feature in `_features`.
        places = np.cumsum(is_first, dtype=np.int32) - 1
        in_class = np.bincount(places[self._owners < class_size], minlength=len(self._features))
        self._weights = np.minimum(
            rarity(in_class.astype(np.int32), class_size), rarity(self._sharers, len(sets))
        )
        self._weights[np.isin(self._features, starter)] = 0
        self.totals: Floats = self._sum_by_owner(self._owners, self._weights[places], len(sets))
        self._sets = sets

    def weights_of(self, features: Features) -> Floats:
        """They must be features of an indexed submission."""
        return self._weights[np.searchsorted(self._features, features)]

    def shared_with(self, submission: int) -> Floats:
        """The weight that it shares with each submission. Only those that share any are visited."""
        places = np.searchsorted(self._features, self._sets[submission])
        places = places[self._weights[places] > 0]
        counts = self._sharers[places]
        offsets = np.repeat(self._starts[places] - (np.cumsum(counts) - counts), counts)
        owners = self._owners[offsets + np.arange(len(offsets))]
        return self._sum_by_owner(owners, np.repeat(self._weights[places], counts), len(self._sets))

    @staticmethod
    def _sum_by_owner(owners: NDArray[np.int32], weights: Floats, size: int) -> Floats:
        return np.bincount(owners, weights, size).astype(np.float64)
