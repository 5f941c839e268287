"""What the engine refuses."""

import numpy as np
import pytest

from tests.engine.oracle import STARTS, column
from wine_tui import kmeans
from wine_tui.demos.balls import CENTRES, balls


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_bad_value_deep_in_the_data_is_refused(init, bad):
    points = balls(5000, 0)
    points[12_345, 1] = bad
    with pytest.raises(ValueError, match="NaN" if np.isnan(bad) else "infinity"):
        kmeans(points, 8, init)


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        (column(4, 4, 4, 9, 9, 9), {"k": 3}, "only 2 distinct rows"),
        (column(0.0, -0.0), {"k": 2}, "only 1 distinct row"),
        (column(1, np.nan), {}, "NaN"),
        (column(1, -np.inf), {}, "infinity"),
        (column(1, 1e200), {}, "too large"),
        (column(0, 1e-200), {}, "too little"),
        (np.empty((0, 2)), {}, "no rows"),
        (np.empty((2, 0)), {}, "no columns"),
        (np.zeros((1, 50_001)), {}, "50,000 columns"),
        ([1, 2, 3], {}, "2-D"),
        ([["a"], ["b"]], {}, "real numbers"),
        ([[1, 2], [3]], {}, "rectangular"),
        (np.ma.masked_equal([[1], [2]], 2), {}, "masked"),
        (column(1, 2), {"k": 0}, "k must be"),
        (column(1, 2), {"k": 1.5}, "k must be"),
        (column(1, 2), {"k": 3}, "more than the 2 rows"),
        (column(*range(2000)), {"k": 1025}, "limit of 1,024"),
        (column(1, 2), {"init": "best"}, "init must be"),
        (column(1, 2), {"init": [[1, 2]]}, "shape"),
        (column(1, 2), {"max_iter": 0}, "max_iter"),
        (column(1, 2), {"threads": 0}, "threads"),
        (column(1, 2), {"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_its_cause(points, options, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans(points, **{"k": 1, **options})


def test_predict_checks_its_columns():
    result = kmeans(balls(10, 0), 8)
    assert list(result.predict(CENTRES)) == list(range(8))
    with pytest.raises(ValueError, match="2 columns"):
        result.predict([[1, 2]])
