"""k-means you can watch and steer in a terminal, and call from Python."""

from wine_tui.engine.api import Result, kmeans

__all__ = ["Result", "kmeans"]
__version__ = "1.0.0"
