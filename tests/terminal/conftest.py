import pytest


@pytest.fixture
def table(write):
    """Quicker to open than the demo, which plays its first run."""
    write("a,b\n" + "".join(f"{n % 3 * 20 + n % 5},{n}.5\n" for n in range(30)))
    return ["data.csv", "-k", "3"]
