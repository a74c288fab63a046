import os
import shutil

import pytest

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_UNUSED_FEATURES = [
    # Chromium would load two pages of its own for each profile's address bar.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    # This list replaces Playwright's, from which these matter here.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
]


def launch(playwright):
    """The system's Chromium: PINCITE_TEST_CHROMIUM, or one on the PATH."""
    names = [os.environ.get("PINCITE_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        reason = "Chromium is not on the PATH: install it, or name it in PINCITE_TEST_CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    unused = f"--disable-features={','.join(_UNUSED_FEATURES)}"
    return playwright.chromium.launch(executable_path=path, args=[*_QUIET, unused])
