"""The `kappa-service` command: analyse files, or with no analysis named, serve."""

import os
import signal
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from kappa_service.cli.flags import analysis_flags, server_flags
from kappa_service.service.settings import BadSetting, set_limits

_BAD_INPUT, _BUG = 2, 70  # The second is EX_SOFTWARE of sysexits.h.


def main() -> None:
    """Python would exit 1 on any exception, which a pipeline reads as a bar that was not met."""
    try:
        _run(sys.argv[1:])
    except BadSetting as error:
        _fail(_BAD_INPUT, str(error))
    except OSError as error:
        _fail(_BAD_INPUT, f"{error.filename or 'The output'} cannot be used: {error.strerror or error}.")
    except MemoryError:
        _fail(_BAD_INPUT, "There is not enough memory for this analysis.")
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException:  # A panic in a library written in Rust is no Exception.
        _fail(_BUG, f"This is a bug. Please report it, with what follows.\n{traceback.format_exc()}")


def _fail(status: int, message: str) -> NoReturn:
    with suppress(OSError):
        os.write(2, f"kappa-service: {message}\n".encode(errors="backslashreplace"))
    sys.exit(status)


def _run(words: list[str]) -> None:
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # numpy reads these when it is imported
    if words and not words[0].startswith("-"):
        flags = analysis_flags(words)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback
        set_limits(serving=False)
        from kappa_service.cli.analyse import run

        sys.exit(run(flags))
    os.environ.update({f"KAPPA_{name.upper()}": value for name, value in vars(server_flags(words)).items() if value})
    from kappa_service.service.start import start

    start()
