"""The HTML pages of `show` and `compare`, in a real Chromium."""
import json
import os
import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver")

HOSTILE = "<script>document.title='run'</script><img src=x>"
CASES = [{"name": HOSTILE, "kernel": "primes", "params": {"first": 2, "count": 1000}, "variants": ["sieve"]},
         {"name": "matrix", "kernel": "bool_power", "params": {"n": 70, "power": 2}}]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage",
                 f"user-data-dir={tmp_path_factory.mktemp('profile')}", *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options) as chrome:
        yield chrome


def visit(browser, path, width=1280):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    browser.get(path.as_uri())
    # A script error, or anything that the page tried to load, would be in the log.
    assert browser.get_log("browser") == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width


def select(browser, selector):
    return browser.find_elements("css selector", selector)


def record_pair(samebits):
    samebits.report("run", samebits.cases(*CASES), "--runs", 40, "--label", "old driver", name="old.json")
    return samebits.report("run", "cases.json", "--runs", 40, "--inject", "bit_flip:0.3", name="new.json", status=1)


def test_a_comparison_reads_on_a_laptop_and_a_phone_with_names_as_text(samebits, browser):
    new = record_pair(samebits)
    samebits("compare", "old.json", "new.json", "--html", "pair.html", status=1)
    samebits("compare", "old.json", "old.json", "new.json", "--html", "series.html", status=1)
    for page, verdict in ("pair.html", "REGRESSION"), ("series.html", "FAIL"):
        for width in 1280, 360:
            visit(browser, samebits.folder / page, width)
            assert select(browser, "body > header:first-child h1")[0].text == verdict
            assert "old driver" in select(browser, "section")[0].text
            assert select(browser, ".filterable td")[0].text == HOSTILE
            assert len(select(browser, "script, img")) == 1
            assert new.results[0]["replay"] in [block.text for block in select(browser, "pre")]


def test_the_filter_hides_rows(samebits, browser):
    failing = {**CASES[0], "name": "unmet", "expect": {"prime_count": 1}}
    run = samebits.report("run", samebits.cases(*CASES, failing), "--runs", 40, status=1)
    samebits("show", run.path, "--html", "page.html", status=1)
    visit(browser, samebits.folder / "page.html")

    def shown():
        return [cell.text for cell in select(browser, ".filterable tbody td:first-child") if cell.is_displayed()]

    assert len(shown()) == len(run.results)
    assert len(select(browser, "svg.timing")) == sum(result["runs"] > 0 for result in run.results)
    select(browser, "input[type=search]")[0].send_keys("SIEVE")
    assert shown() == [HOSTILE, "unmet"]
    select(browser, "input[type=checkbox]")[0].click()
    assert shown() == ["unmet"]


def test_wrong_elements_and_failures_are_drawn_where_they_are(samebits, browser):
    report = record_pair(samebits).json
    report["seconds"] = 100
    report["results"] = [failure := report["results"][0]]
    failure["failures"] = [{"at_seconds": 75}]
    report["environment"]["devices"][0]["telemetry"] = {
        "samples": [{"at_seconds": at, "temperature_c": 40 + at / 2, "power_w": 300} for at in (0, 50, 100)]}
    (samebits.folder / "hot.json").write_text(json.dumps(report))
    samebits("show", "hot.json", "--html", "page.html", status=1)
    visit(browser, samebits.folder / "page.html")

    def position_in(plot):
        frame, mark = select(browser, plot)[0].rect, select(browser, f"{plot} rect")[0].rect
        return (mark["x"] + mark["width"] / 2 - frame["x"]) / frame["width"]

    assert position_in("svg.strip") == pytest.approx(failure["diagnosis"]["elements"][0]["index"] / 1000, abs=0.01)
    assert position_in("svg.events") == pytest.approx(0.75, abs=0.01)
    assert len(select(browser, "svg.temperature polyline, svg.power polyline")) == 2
    assert "temperature, 40 to 90 °C" in select(browser, "main")[0].text
