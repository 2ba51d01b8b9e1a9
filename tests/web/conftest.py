import os
import shutil
from pathlib import Path

import pytest
from browsing import lacking

# The address bar's pop-ups are pages of their own, which cost each new window more than ours do. The switch replaces
# Playwright's own list, so the rest are those of its features that affect input or would reach the network.
DISABLED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,"
    "PreconnectToSearch,Translate,GlobalMediaControls,DialMediaRouteProvider"
)


@pytest.fixture(scope="session")
def axe():
    found = (Path(folder, "axe-core", "axe.min.js") for folder in os.environ.get("NODE_PATH", "").split(os.pathsep))
    script = next((path for path in found if path.is_file()), None) or lacking("npm's axe-core on NODE_PATH")
    return script.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser(oracle):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("chromium on PATH")
    with oracle("playwright.sync_api").sync_playwright() as playwright:
        switches = ["--disable-gpu", "--disable-software-rasterizer", f"--disable-features={DISABLED_FEATURES}"]
        yield playwright.chromium.launch(executable_path=program, args=switches)
