"""Signal handlers that last for a block."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def handling(
    numbers: Iterable[int], handler: Callable[[int, object], object] | signal.Handlers
) -> Iterator[None]:
    """Has the handler take those signals meanwhile. One that is ignored stays so."""
    before = {
        number: signal.signal(number, handler)
        for number in numbers
        if signal.getsignal(number) is not signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
