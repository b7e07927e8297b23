from xml.etree import ElementTree

import pytest
from chart import chart


def test_every_bar_is_on_one_scale_and_labelled():
    def waits(median):
        return {"wait_p50_ms": median, "wait_p90_ms": 2 * median}

    results = {
        "ringback": {"reply": waits(500), "load": waits(750)},
        "pipecat": {"reply": waits(1000), "load": waits(2000)},
    }
    svg = ElementTree.fromstring(chart(results))
    widths = [int(bar.get("width")) for bar in svg if bar.get("class") in results]
    assert [4000 * width / max(widths) for width in widths] == pytest.approx(
        [500, 1000, 1000, 2000, 750, 2000, 1500, 4000], abs=10
    )
    assert {"Ringback 0.75 s", "Pipecat 4.00 s"} <= {element.text for element in svg}
