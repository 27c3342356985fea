"""How a running tool speaks.

The engine logs to the ``bird_detector`` logger. With ``--json`` the command line prints each record as one JSON
object a line, with a ``type``:

- ``info``, ``warning``, ``error``: ``text``, for the user
- ``progress``: ``fraction`` of the whole job, from 0 to 1, and ``text``, the stage
- ``alive``: nothing. It comes twice a second, and the engine ends when nobody reads it any more
- ``result``: ``values``, the fields of the function's result. It is the last line of a run that succeeds
"""

import logging

log = logging.getLogger("bird_detector")

#: The level of progress records, which carry a ``fraction`` attribute.
PROGRESS = logging.INFO - 5


def progress(fraction: float, stage: str) -> None:
    log.log(PROGRESS, stage, extra={"fraction": min(fraction, 1.0)})
