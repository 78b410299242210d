"""Run HiGHS silently, on one core, and so that the deadline and Ctrl-C both stop it."""

from threading import Event, Thread
from time import monotonic

from highspy import Highs, HighsModelStatus
from highspy.highs import HighsCallbackEvent

from upsolve.factory.solving.plans import GiveUp

Option = bool | int | float | str

POLL_SECONDS = 0.1
GRACE_SECONDS = 0.5


def new_model(**options: Option) -> Highs:
    model = Highs()  # type: ignore[no-untyped-call]
    for name, value in {"output_flag": False, "threads": 1, **options}.items():
        model.setOptionValue(name, value)
    return model


def run(model: Highs, seconds: float) -> HighsModelStatus:
    """Solve the model, or give up after this long.

    Python handles no signal while HiGHS works, and HiGHS can run long without checking its clock.
    So it runs in a thread, which is asked to stop and is abandoned if it does not. The thread also
    gets a HiGHS scheduler of its own, so the caller's own models may use any number of threads.
    """
    stop, done = Event(), Event()

    def interrupt(event: HighsCallbackEvent) -> None:
        if stop.is_set():
            event.interrupt()

    def work() -> None:
        try:
            model.run()
        finally:
            done.set()

    # The limit applies to the sum of all the runs of a model.
    model.setOptionValue("time_limit", model.getRunTime() + seconds)
    model.cbSimplexInterrupt.subscribe(interrupt)
    model.cbMipInterrupt.subscribe(interrupt)
    deadline = monotonic() + seconds
    try:
        Thread(target=work, name="HiGHS", daemon=True).start()
        while not done.wait(POLL_SECONDS):
            if monotonic() >= deadline:
                raise GiveUp
    finally:
        stop.set()
        done.wait(GRACE_SECONDS)
    model.cbSimplexInterrupt.unsubscribe(interrupt)
    model.cbMipInterrupt.unsubscribe(interrupt)
    return model.getModelStatus()
