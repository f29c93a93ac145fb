"""A report, open in each browser."""

import os

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.browsers import PROGRAMS, NoBrowser, launch, resize
from byline.report import render

# The page's policy allows no request, so any attempt at one is a violation.
WATCH = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""


class Page:
    def __init__(self, browser):
        self.browser = browser

    def run(self, expression, *arguments):
        return self.browser.execute_script(f"return {expression}", *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that can be seen."""
        seen = "[...document.querySelectorAll(arguments[0])].filter((one) => one.checkVisibility())"
        return self.run(f"{seen}.map((one) => one.innerText)", selector)

    def names(self):
        return self.texts("#roster tbody td:first-child > :first-child")

    def press(self, text):
        self.browser.find_element(
            "xpath", f"//*[self::button or self::a or self::summary][.='{text}']"
        ).click()

    def type(self, selector, keys):
        """In place of what is there."""
        field = self.find(selector)
        self.run("(arguments[0].focus(), arguments[0].select())", field)
        self.browser.switch_to.active_element.send_keys(keys)

    def until(self, expression):
        WebDriverWait(self.browser, 10, 0.05).until(lambda _: self.run(expression), expression)


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    try:
        launched = launch(request.param)
    except NoBrowser as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    with launched:
        launched.script.pin(WATCH)
        yield launched


@pytest.fixture
def show(browser, tmp_path):
    """Opens a summary, and fails the test on any script error or request."""
    page = Page(browser)

    def opened(summary, width=1100, **options):
        path = tmp_path / f"report{len([*tmp_path.iterdir()])}.html"
        path.write_text(render(summary, **options), "utf-8")
        resize(browser, width, 800)
        browser.get(path.as_uri())
        return page

    yield opened
    assert page.run("window.faults") == []
