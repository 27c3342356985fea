"""Failures that a user can act on. Each message is one sentence or two: the cause, then the next step."""


class BirdDetectorError(Exception):
    """The job could not be done, through no fault of the input."""

    exit_status = 1


class InputError(BirdDetectorError):
    """A file or an option cannot be used."""

    exit_status = 2
