"""Starting up makes many objects and no garbage, so collecting then only delays the first question."""

import gc


def pause_collection() -> None:
    gc.disable()


def resume_collection() -> None:
    """What exists by now is left out of later collections."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
