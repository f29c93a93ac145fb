"""Headless browsers, for the report's picture and its tests. They and their drivers come from the PATH."""

import os
import shutil

from selenium import webdriver

PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox-esr", "firefox"), "geckodriver"),
}
_CHROMIUM_FLAGS = ("--headless", "--hide-scrollbars", "--disable-gpu", "--disable-component-update")


class NoBrowser(Exception):
    pass


def launch(name):
    """Given both paths, Selenium downloads nothing and reports nothing."""
    programs, driver = PROGRAMS[name]
    program, driver_path = next(filter(None, map(shutil.which, programs)), None), shutil.which(driver)
    if not (program and driver_path):
        raise NoBrowser(f"{name} and {driver} are not both on the PATH")
    options = webdriver.FirefoxOptions() if name == "firefox" else webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program, True
    if name == "firefox":
        options.add_argument("-headless")
        return webdriver.Firefox(options, webdriver.FirefoxService(driver_path))
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
    for flag in (*_CHROMIUM_FLAGS, *["--no-sandbox"] * is_root):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(driver_path))


def resize(browser, width, height):
    """The viewport, since a window cannot be as narrow as a phone."""
    browser.browsing_context.set_viewport(
        context=browser.current_window_handle,
        viewport={"width": width, "height": height},
    )
