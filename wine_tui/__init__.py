"""k-means you can watch and steer in a terminal, and call from Python.

`cluster()` segments a table, `load()` opens a saved result, `TableKMeans` is the same as a
scikit-learn estimator, and `kmeans()` is the bare engine for arrays. Each is imported on first use,
so that `kmeans()` does not pay for polars, and nothing else for scikit-learn.
"""

from typing import TYPE_CHECKING

from wine_tui.engine import KMeansResult, kmeans

if TYPE_CHECKING:
    from wine_tui.api import Clustering, StoredClustering, cluster, load
    from wine_tui.estimator import TableKMeans as TableKMeans

# Without TableKMeans, so that `import *` works where scikit-learn is not installed.
__all__ = ["Clustering", "KMeansResult", "StoredClustering", "cluster", "kmeans", "load"]
__version__ = "3.0.0"


def __getattr__(name: str) -> object:
    if name == "TableKMeans":
        from wine_tui import estimator

        return estimator.TableKMeans
    if name not in __all__:
        raise AttributeError(f"module 'wine_tui' has no attribute '{name}'")
    from wine_tui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*globals().keys() | __all__]
