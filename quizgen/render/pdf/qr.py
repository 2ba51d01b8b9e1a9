"""QR codes, drawn as rectangles so that they stay sharp at any size."""

import re

import zxingcpp

from quizgen.render.pdf.boxes import Box

_DARK_RUN = re.compile(b"\x00+")


def qr_code(text: str, width: float, correction: str) -> Box:
    """A code at an error-correction level, without the blank margin that a reader needs around it."""
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level=correction)
    image = zxingcpp.write_barcode_to_image(code, add_quiet_zones=False)
    side, modules = image.shape[0], bytes(memoryview(image))  # type: ignore[arg-type]
    runs = [
        f"{run.start()} {row} {len(run[0])} 1 re "
        for row in range(side)
        for run in _DARK_RUN.finditer(modules[row * side : (row + 1) * side])
    ]
    return Box(width, width, f"q {width / side:.4f} 0 0 {-width / side:.4f} 0 0 cm {''.join(runs)}f Q ")
