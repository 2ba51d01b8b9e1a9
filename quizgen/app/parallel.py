"""An ordered map over worker processes, for long jobs made of independent items."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from quizgen.model.errors import UserError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Settings = TypeVar("Settings")
State = TypeVar("State")
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 3
"""Each takes about 100 MB to print an exam, and a whole run must fit in 500."""
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_AHEAD = 2
"""Batches that a worker holds, so that it has the next at hand."""


def parallel_map(
    function: Callable[[State, Item], Result],
    items: Iterable[Item],
    setup: Callable[[Settings], State],
    settings: Settings,
    *,
    per_worker: int = 20,
    batch: int = 4,
    workers: int | None = None,
) -> closing[Generator[Result, None, None]]:
    """Gives `function(state, item)` for each item in order, where each process has one `state = setup(settings)`.

        with parallel_map(lay_out_copy, range(300), open_press, request) as results:
            for result in results: ...

    Both functions must be top-level, and settings, items and results must pickle. A result must not depend on
    which items its process saw before. Items are read, and results are held, only a few batches ahead.

    A worker is started for every `per_worker` items, up to `workers` (by default the cores); where that makes fewer
    than two, the work is done in this process. An exception is raised where its item's result was due. Leaving the
    block ends the workers, and while they run SIGTERM unwinds like Ctrl-C.
    """

    def results() -> Generator[Result, None, None]:
        rest = iter(items)
        first = list(islice(rest, (workers or min(_cores(), MAX_WORKERS)) * per_worker))
        count, every = len(first) // per_worker, chain(first, rest)
        if count < 2:
            state = setup(settings)
            yield from (function(state, item) for item in every)
        else:
            with _unwinding_on_sigterm(), _started(count, (function, setup, settings)) as pipes:
                yield from _gathered(pipes, iter(lambda: list(islice(every, batch)), []))

    return closing(results())


def unchanged(settings: Settings) -> Settings:
    """The `setup` for workers that need only their settings."""
    return settings


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _gathered(pipes: "list[Connection]", batches: Iterator[list[Any]]) -> Iterator[Any]:
    due: deque[Connection] = deque()
    turns = cycle(pipes)
    while True:
        wanted = list(islice(batches, _AHEAD * len(pipes) - len(due)))
        try:
            for batch in wanted:
                due.append(next(turns))
                due[-1].send(batch)
            if not due:
                return
            results, error = due.popleft().recv()
        except (EOFError, OSError):
            raise UserError("A worker process was stopped, perhaps for lack of memory. Try again.") from None
        yield from results
        if error:
            raise error


@contextmanager
def _started(count: int, job: tuple[Any, ...]) -> "Iterator[list[Connection]]":
    import multiprocessing

    context: Any = multiprocessing.get_context(START_METHOD)
    processes, pipes = [], []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, *job), daemon=True)
            # A worker inherits the ignoring, so Ctrl-C cannot print a traceback while it starts.
            with _postponing(signal.SIGTERM), _handling(signal.SIGINT, signal.SIG_IGN):
                process.start()
                processes.append(process)
            theirs.close()
            pipes.append(ours)
        yield pipes
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()
        for pipe in pipes:
            pipe.close()


def _work(pipe: "Connection", function: Callable[..., Any], setup: Callable[..., Any], settings: Any) -> None:
    import multiprocessing.connection
    import queue
    import traceback

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The collector would copy the memory shared with the parent, and keep walking caches that hold no cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    batches: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()

    def listen() -> None:
        # Reading all the time keeps both ends from blocking on a full pipe, and notices a parent that was killed.
        parent: Any = multiprocessing.parent_process()
        try:
            while parent.sentinel not in multiprocessing.connection.wait([pipe, parent.sentinel]):
                batches.put(pipe.recv())
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    state: list[Any] = []
    while True:
        results, failure = [], None
        batch = batches.get()
        try:
            state = state or [setup(settings)]
            for item in batch:
                results.append(function(state[0], item))
        except UserError as error:
            failure = error
        except Exception as error:
            error.add_note(traceback.format_exc())
            failure = error  # type: ignore[assignment]
        try:
            pipe.send((results, failure))
        except OSError:
            return


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    def leave(number: int, _: object) -> NoReturn:
        raise SystemExit(128 + number)

    current = signal.getsignal(signal.SIGTERM)
    with _handling(signal.SIGTERM, leave if current == signal.SIG_DFL else current):
        yield


@contextmanager
def _postponing(number: int) -> Iterator[None]:
    """Python discards what a handler raises inside the hooks that run around a fork, and the run would go on."""
    arrived: list[int] = []
    with _handling(number, lambda received, _: arrived.append(received)):
        yield
    if arrived:
        signal.raise_signal(number)


@contextmanager
def _handling(number: int, handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
