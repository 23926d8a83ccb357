"""Errors that the command line reports without a traceback."""


class UnavailableError(RuntimeError):
    """A service cannot be used just now, which is the fault of no image."""


class RequestError(ValueError):
    """What was asked cannot be done, such as a query with a mistake or a job that is unknown."""


class NotFoundError(RequestError):
    """There is no such job, figure or book."""


class ConflictError(RequestError):
    """Someone else changed a figure first, so a correction of it was not made."""
