"""The errors that users are shown."""


class DataError(ValueError):
    """Bad data or a failed write. The message names the cause and the remedy, in one line."""


class UsageError(ValueError):
    """Options that make no sense."""


class Stopped(Exception):
    """The work was cancelled."""


def explain(error: BaseException) -> str:
    if isinstance(error, DataError):
        return str(error)
    if isinstance(error, UsageError):
        return f"{error} (see wine-tui --help)"
    if isinstance(error, MemoryError):
        return "out of memory; use fewer rows or columns, or a larger machine"
    if isinstance(error, OSError):
        return f"cannot read or write: {error.strerror or error}"
    cause = next(iter(str(error).splitlines()), "")
    return f"internal error ({type(error).__name__}: {cause}); please report it, with this command"
