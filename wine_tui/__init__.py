"""k-means you can watch and steer in a terminal, and call from Python."""

from typing import TYPE_CHECKING

from wine_tui.engine import KMeansResult, kmeans

if TYPE_CHECKING:
    from wine_tui.api import Clustering, StoredClustering, cluster, load

__all__ = ["Clustering", "KMeansResult", "StoredClustering", "cluster", "kmeans", "load"]
__version__ = "2.0.0"


def __getattr__(name: str) -> object:
    """`kmeans()` alone should not pay for importing all that reads and describes tables."""
    if name not in __all__:
        raise AttributeError(f"module 'wine_tui' has no attribute '{name}'")
    from wine_tui import api

    return getattr(api, name)
