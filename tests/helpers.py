"""Short ways to a table, its features and its result."""

import numpy as np
import polars as pl

from wine_tui.command.keywords import settings_of
from wine_tui.model import pipeline


def settings(path, **options):
    return settings_of(path, options)


def table(path, **options):
    return pipeline.load_table(settings(path, **options))


def features(path, **options):
    chosen = settings(path, **options)
    return pipeline.prepare(pipeline.load_table(chosen), chosen).features


def clustered(path, **options):
    return pipeline.run(settings(path, **options))


def numbers(path, **options):
    """The measurements of a file, by name, without the rows that have a gap."""
    found = features(path, **{"scale": "none", "missing": "drop", **options})
    return dict(zip(found.space.names, found.points.T.tolist(), strict=True))


def lines(text):
    return text.replace("/", "\n") + "\n"


def csv_of(name="data.csv", /, **columns):
    pl.DataFrame(columns, nan_to_null=True).write_csv(name)
    return name


def groups(centres, each=60, seed=0):
    """Bell curves of width 1 around the centres, one after another, and each row's group."""
    centres = np.asarray(centres, float)
    truth = np.repeat(np.arange(len(centres)), each)
    return centres[truth] + np.random.default_rng(seed).normal(size=centres[truth].shape), truth


def same_grouping(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))
