"""Made-up weekly files of three kinds of host."""

import numpy as np

from tests.helpers import csv_of, groups

CENTRES = [(100, 300), (400, 320), (250, 900)]


def week(seed, name="week.csv", each=100, centres=CENTRES, price=1):
    rng = np.random.default_rng(seed)
    points, truth = groups(np.array(centres) / 20, each, seed)
    kinds = np.array(["web", "db", "batch", "new"])[
        np.where(rng.random(len(truth)) < 0.9, truth, 0)
    ]
    order = rng.permutation(len(truth))
    return csv_of(
        name, cpu=points[order, 0] * 20, price=points[order, 1] * 20 * price, kind=kinds[order]
    )
