import gc
import os


def run() -> None:
    # Loading modules, banks and manifests makes many objects and hardly any cycles. A drill starts with over 100,000.
    gc.set_threshold(200_000)
    # Our arrays are small and our workers are processes, so NumPy's threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # typer ends quietly on Ctrl-C only once it has been imported and has built the command.
    try:
        from quizgen.cli import main

        main.run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        # Python would otherwise search every loaded module for garbage on its way out.
        gc.freeze()


if __name__ == "__main__":
    run()
