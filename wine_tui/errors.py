"""The errors that users are shown: one line each, with the cause and a remedy that works."""


class DataError(ValueError):
    """Bad data or a failed write. The message names the cause and the remedy, in one line."""


class UsageError(ValueError):
    """Options that make no sense."""


class Stopped(Exception):
    """The work was cancelled."""


def explain(error: BaseException) -> str:
    """Any error as one line for the user."""
    if isinstance(error, DataError):
        return str(error)
    if isinstance(error, UsageError):
        return f"{error} (see wine-tui --help)"
    cause = next(iter(str(error).splitlines()), "")
    if isinstance(error, MemoryError):
        return "out of memory; fit on fewer rows with --sample N, or on fewer --columns"
    if isinstance(error, OSError):
        return f"cannot read or write: {error.strerror or error}"
    return f"internal error ({type(error).__name__}: {cause}); please report it, with this command"
