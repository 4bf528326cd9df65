"""The program of a worker process: call functions until the other end goes away."""

import os
import pickle
import shutil
import signal
import sys
import threading
import time
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from parity.errors import ParityError
from parity.running.store import Finished
from parity.running.values import encode_value


def serve(connection: Connection) -> None:
    connection.send("ready")
    while True:
        connection.send(_call(connection.recv_bytes()))


def _call(message: bytes) -> Finished | str:
    try:
        function, arguments = pickle.loads(message)
        started = time.process_time()
        value = function(**arguments)
        seconds = time.process_time() - started
        return Finished(encode_value(value), seconds)
    except ParityError as error:
        return str(error)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def _die_with_parent(lifeline: int, scratch: str) -> None:
    """The parent never writes to this pipe, so the read returns only when it is gone, even by kill -9."""
    os.read(lifeline, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def main(descriptor: int, scratch: str) -> None:
    # A program that a task starts must not hold the connection open after this process has died.
    os.set_inheritable(descriptor, False)
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    watcher = threading.Thread(target=_die_with_parent, args=(lifeline, scratch), daemon=True)
    watcher.start()
    try:
        serve(Connection(descriptor))
    except (EOFError, ConnectionError):
        watcher.join()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
